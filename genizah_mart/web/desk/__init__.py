"""The scholar's desk: looking up fragments, comparing them and giving verdicts."""

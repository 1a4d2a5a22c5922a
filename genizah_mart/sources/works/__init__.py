"""The library of works, in which transcriptions are identified: its readers and its download."""

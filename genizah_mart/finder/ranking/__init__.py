"""Put candidates in order, with their probabilities and their evidence in words."""

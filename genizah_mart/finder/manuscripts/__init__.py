"""Put books back together: lay out the known ones, and propose others from the candidates."""

"""Finding where sides agree with indexed texts: seeds, chains of seeds, and then alignment."""

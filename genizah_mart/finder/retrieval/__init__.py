"""Pick the few hundred candidates of each fragment that are worth scoring."""

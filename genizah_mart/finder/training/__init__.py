"""Learn from the known joins how much each kind of evidence weighs."""

"""What the Features, Models and Documents pages are made of."""

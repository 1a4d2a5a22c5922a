"""Publish candidates and the model, and answer questions from them."""

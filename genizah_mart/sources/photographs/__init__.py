"""Photographs as a source."""

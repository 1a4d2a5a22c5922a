"""Measure the finder on hidden joins, beside the usual methods."""

"""Scholars' verdicts: record them, and pool them with colleagues'."""

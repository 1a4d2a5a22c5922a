"""Unattended runs: what is due, when it runs, and what happened."""

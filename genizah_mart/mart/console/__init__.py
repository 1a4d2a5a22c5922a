"""Run queries that anyone may have typed."""

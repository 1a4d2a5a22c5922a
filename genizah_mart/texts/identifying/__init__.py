"""Saying which work a side holds, and which other transcriptions hold its text."""

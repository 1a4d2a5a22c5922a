"""Sources of transcribed text."""

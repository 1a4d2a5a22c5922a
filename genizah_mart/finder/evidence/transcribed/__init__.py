"""The methods behind the two families of evidence that read transcriptions."""

"""Where transcriptions stand in the works, and how two of them meet there."""

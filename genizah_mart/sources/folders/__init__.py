"""Walk folders and archives, and read what their files are named for."""

"""The mart's files: opening, changing and migrating them without losing anything."""

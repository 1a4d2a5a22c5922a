"""Sources that are tables of measurements: FGP's files, users' own tables, and lists of joins."""

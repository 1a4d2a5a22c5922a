"""Read any table, whatever it was saved as, and account for every line."""

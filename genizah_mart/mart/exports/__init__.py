"""Write the mart's rows for other programs."""

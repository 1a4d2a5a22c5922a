"""What scribes wrote: letters, and how they follow each other. It knows nothing of the mart."""

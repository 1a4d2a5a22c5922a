"""What the finder ranks among, and the fragment that a user brings."""

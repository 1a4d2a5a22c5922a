"""What the pages on the mart itself are made of: Overview, Pairs, SQL and Refreshes."""

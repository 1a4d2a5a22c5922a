"""Libraries' catalogues in TEI."""

"""The Princeton Geniza Project's documents, fragments and editions."""

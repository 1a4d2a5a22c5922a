"""What cataloguers write: names, books and passages, dates, measures and layouts."""

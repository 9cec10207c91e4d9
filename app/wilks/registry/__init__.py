"""Models by id: SQL holds the truth, and memory a bounded cache."""

"""What comes of a rule: outcomes, records, and their odds."""

"""What a rule is: its parameters, its outcomes, and what it may ask of its dice."""

"""What a rule is: its parameters, and what it may ask of its dice."""

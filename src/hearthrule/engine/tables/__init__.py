"""Random tables as rules: what their rows ask for, how they link, and rolling them to the end."""

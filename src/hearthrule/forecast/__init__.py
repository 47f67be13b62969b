"""How a fight is likely to end, under each plan for running away."""

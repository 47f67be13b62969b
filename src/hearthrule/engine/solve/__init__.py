"""How a rule is solved: every way that it can go, in exact weights."""

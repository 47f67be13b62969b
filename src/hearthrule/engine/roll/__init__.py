"""How a rule is rolled: once, with an account."""

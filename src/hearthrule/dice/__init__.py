"""Dice notation: one parse, read once to roll it and once for its exact distribution."""

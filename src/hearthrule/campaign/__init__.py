"""A saved party, and a whole evening of play on it."""

"""Rules, and their two readers: the roller, and the explorer that finds exact odds."""

"""Times Hearthrule beside its peers and against its own targets. Run it with `make bench`."""

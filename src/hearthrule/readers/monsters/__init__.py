"""Reads monsters from stat blocks."""

"""Turns results into text and JSON. Nothing here decides anything."""

"""Seeded rules in words, and their odds found with none of Hearthrule's code."""

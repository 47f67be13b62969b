"""Seeded Python rules, and their odds found with none of Hearthrule's code."""

"""Reads what people bring: files, and the ranges and records typed in them."""

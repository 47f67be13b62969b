"""Builds the site: the whole page as static files."""

"""The workbench: sweep, solve and compare any target."""

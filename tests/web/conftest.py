from screens import browser, screen
from sites import host, profile, table

__all__ = ["browser", "host", "profile", "screen", "table"]

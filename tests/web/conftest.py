from screens import browser, screen

__all__ = ["browser", "screen"]

"""The page. Routes parse, call the library and render: no rule is decided here."""

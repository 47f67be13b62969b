"""Rules in words: the language for people who do not program."""

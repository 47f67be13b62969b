"""Starts the command line."""

import gc
import os
import sys

from hearthrule.errors import InputError


def main() -> None:
    # Nearly all that a command makes is kept to its end, so looking for cycles often is a waste.
    gc.set_threshold(50_000)
    if not _rolled_at_once(sys.argv[1:]):
        from hearthrule.cli import commands

        commands(prog_name="hearthrule")


def _rolled_at_once(words: list[str]) -> bool:
    """Roll bare dice without click, whose import takes longer than all the rest of such a roll."""
    if len(words) < 2 or words[0] != "roll" or any(word.startswith(("--", "-h")) for word in words):
        return False
    from hearthrule.api import roll
    from hearthrule.dice.anydice import typed_dice
    from hearthrule.views.plain import printable, use_utf8_if_redirected

    try:
        text = str(roll(typed_dice(" ".join(words[1:])), house=os.environ.get("HEARTHRULE_HOUSE") or None))
    except InputError:
        return False  # It may be a rule. If it is a mistake, the full command explains it.
    use_utf8_if_redirected()
    print(printable(text, sys.stdout.encoding))
    return True


if __name__ == "__main__":
    main()

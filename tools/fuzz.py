"""`python -m tools.fuzz notation|ranges|monsters|rules [libFuzzer options]`. The only failure allowed is `InputError`."""

import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hearthrule"]):
    from hearthrule import InputError, Limits, read_rule, replay, roll
    from hearthrule.budget import Budget, OverBudget
    from hearthrule.dice.anydice import typed_dice
    from hearthrule.dice.exact import FIRST_TAIL, Evaluator
    from hearthrule.dice.expression import expression
    from hearthrule.dice.words import in_words
    from hearthrule.engine.solver import Solver
    from hearthrule.errors import LineError
    from hearthrule.readers.monsters import findings_of
    from hearthrule.readers.monsters.games import GAMES
    from hearthrule.readers.monsters.passages import read_passages
    from hearthrule.readers.ranges import read_span
    from hearthrule.readers.tables import find_tables
    from hearthrule.rulebook.monsters import HitDice
    from hearthrule.words.gallery import gallery


def notation(data: bytes) -> None:
    parsed = typed_dice(data.decode(errors="replace"))
    parsed = parsed.given(dict.fromkeys(parsed.names, 2))
    in_words(parsed)
    rolled = roll(parsed, seed=1)
    str(rolled)
    with suppress(OverBudget):
        totals = Evaluator(parsed, Budget(Limits(0.02, 50)), FIRST_TAIL).totals()
        assert rolled.outcome in totals.values or not totals.is_complete


def ranges(data: bytes) -> None:
    span = read_span(data.decode(errors="replace"))
    assert span is None or span.low <= span.high
    find_tables(data, "pasted.txt")


def monsters(data: bytes) -> None:
    game = [None, *GAMES][len(data) % (len(GAMES) + 1)]
    for monster in findings_of(read_passages(data, "pasted.txt", game=game)).monsters:
        try:
            for dice in (monster.hp, *(strike.damage for strike in monster.attacks if strike.damage)):
                roll(expression(dice))
            HitDice.from_input(monster.hit_dice or 1)
        except ValueError as error:
            raise AssertionError(f"{monster} was read, and cannot be played") from error


def rules(data: bytes) -> None:
    """An error must give its line, and must not be one of Python's that was passed on."""
    try:
        rule = read_rule(data.decode(errors="replace"))
        rolled = roll(rule, seed=1)
        assert str(replay(rule, rolled.faces)) == str(rolled)
        with suppress(OverBudget):
            Solver(Limits(0.02, 50)).vet(rule)
    except InputError as error:
        assert isinstance(error, LineError) or "word processor" in str(error), error
        assert not re.search(r"[a-z]Error\b", getattr(error, "problem", "")) or b"Error" in data, error
        raise


_SEEDS: dict[Callable[[bytes], None], list[str]] = {
    notation: [
        "4d6ro<=2min2kh3+1d8[fire]*2 adv",
        "if(d20+n >= 11 and not dF, {2d4!!depth2, d%}kl1, count(pool(3d6, d{1..3})dh1dl1 > 2))/round(1.5)",
        "(d4)w(n)rr1!p>=3x10 % max(abs(-d3), ceil(7//2))",
    ],
    ranges: [
        "6 or less",
        "98\u201300",
        "2d6,Mood\n-1 to 6,Hostile\n7-9,1d4 rats\n10+,Helpful\n",
        "# Sky\n| d66 | Weather |\n|---|---|\n| 11-36 | Clear |\n| 41-66 | Rain |\n",
        '{"name": "T", "formula": "1d2", "results": [{"range": [1, 2], "text": "<b>x</b>"}]}',
    ],
    monsters: [
        "Toad: AC 7 [12], HD 3+1* (14hp), Att 2 \u00d7 bite (1d4 + poison), THAC0 19 [0], MV 120' (40'), ML 8, XP 5",
        "Ape\nBig.\nArmor Class: 15 (11)\nHit Dice: 9* (+8) or 12\nAttacks: 2 claws + hug/1 bite or breath\n"
        "Damage: 1d4 claw, 2d6 hug, 2-8, by weapon\nMove: 30' Fly 60' (10')\nCL/XP: 2/30",
        "Orc (AL C, MV 12, AC 6, HD 1-4 hp, #AT 3 (2 claws, bite), D 1-3/1-3/1-6)",
        '[{"name": "A", "armor_class": 9, "hit_points": 9, "hit_dice": "2d8", "speed_json": "{\\"walk\\": 5}", '
        '"dexterity": 9, "wisdom": 9, "challenge_rating": 0.5, "actions": [{"name": "B", "desc": "Hums."}]}]',
        "Bear: HD 4 AC 14 1d3/1d3/1d6 MV 12 ML 7",
        "Imp\nTiny fiend, evil\nArmor Class 12\nHit Points 22 (3d8 + 9)\nSpeed 30 ft.\nSTR DEX CON INT WIS CHA\n"
        "13 (+1) 12 (+1) 16 (+3) 10 (+0) 8 (-1) 10 (+0)\nActions\nMultiattack. It makes two sting attacks.\n"
        "Sting. Melee Weapon Attack: +3 to hit, reach 5 ft. Hit: 4 (1d6 + 1) piercing damage.",
        "# Newt\n| Armour Class | 7 [12] |\n| --- | --- |\n| Hit Dice | 3 to 5 (9hp) |\n"
        "| Attacks | 1 \u00d7 bite (1d6) |\n| THAC0 | 19 [0] |\n| Movement | 60' (20') |\n| Morale | 8 |",
    ],
    rules: [
        *(entry.text for shelf in gallery().values() for entry in shelf if "while" not in entry.text),
        'rule A\ngiven t = "a" from "a", "b"\ngiven f = 1.5\non t:\n\t"a", "c": say "{{{d2 * f}}}"\n\telse: t = \'b\'',
        "rule A\nn = 0\nfor each x in lowest(pool(2d4, 3), 2):\n  while yes:\n    add x to n\n    stop\nresult n",
        "rule A\naim for least x\nresult b(s: d2, n: 1/2)\nrule B\ngiven s = d4!\ngiven n = 1\nresult x: choose n, roll s",
        "rule A\ngiven n = 2\nresult if(n > 0 and not dF, a(n: n - 1), same(d2) * same(d2) + {d2, (n)d3kh(n)}kl1)",
    ],
}


def main() -> None:
    [reader] = [one for one in _SEEDS if one.__name__ == sys.argv[1]]

    def attempt(data: bytes) -> None:
        try:
            reader(data)
        except InputError as error:
            str(error)

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(_SEEDS[reader]):
            (Path(corpus) / str(number)).write_text(seed, "utf-8")
        atheris.Setup(
            [sys.argv[0], corpus, "-max_total_time=600", "-timeout=20", "-max_len=1100", *sys.argv[2:]],
            attempt,
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()

"""Rules in words at each of their limits and just past it, and short ones that are costly."""

from collections.abc import Iterator

_FRACTIONS = "+".join(f"1/{number}" for number in range(101, 240))
_LONG_TEXT = f'x = "{"a b" * 300}"'
_ENDLESS = {
    "a loop with no dice": "x = 0; while yes: add 1 to x",
    "a growing total": "x = 1; while yes:;   add 1 to x;   y = d6 + x",
    "a growing die": "x = 1; while yes:;   add 1 to x;   y = d(x)",
    "20 loops deep": "x = 0; " + "repeat 2 times: " * 20 + "add d2 to x",
    "a long count": "x = 0; repeat 99999999 times: add d1000 to x",
    "a loop after a choice": "aim for result; x = choose 1, 2; while yes: add d2 to x; result x",
    "a loop of choices": "aim for result; x = 0; while (choose 1, 2) > 0: add d2 to x; result x",
    "calls that fork": "given n = 40; if n = 0: result d2; result it(n: n - 1) + it(n: n - 1)",
    "a large hand": "hand = pool(10000d6); while yes: x = matches(hand) + nth(hand, 2)",
    "many dice": "while yes: x = 10000d6",
    "a large deck": "while yes: x = deal(1, d10000)",
    "a whole deck": "while yes: x = deal(10000, d10000)",
    "fractions": f"x = 7; while yes: y = {_FRACTIONS} + x",
    "a long test": "x = 1; while " + "+".join(["x"] * 480) + " > 0: x = 1",
    "texts compared": _LONG_TEXT + '; n = 0; while yes:;   add 1 to n;   y = "{x}{n}" = x',
    "a shipped rule": "while yes: x = duel(a_hp: 100, b_hp: 100)",
    "a squared number": "x = 2; while yes: x = x * x",
    "a doubled text": 'x = "ab"; while yes: x = "{x}{x}"',
    "a doubled hand": "hand = pool(d6); while yes: hand = pool(hand, hand)",
}
_COSTLY = {
    "a long sum of calls": "result " + " + ".join(["attack(bonus: 3, ac: 12).hit"] * 30),
    "a long chain of tests": "x = d20; if x = 0: result 0; "
    + "otherwise if x = 1: result 1; " * 490
    + "result 2",
    "500 rolls": "x = 0; " + "add d6 to x; " * 497 + "result x",
    "tests within tests": "x = d6; result " + "if(x = 1, d2, " * 48 + "0" + ")" * 48,
}


def _rule(lines: str) -> str:
    return "rule It\n" + lines.replace("; ", "\n")


def rule_cases() -> Iterator[tuple[str, str, bool]]:
    """A name, a text, and whether it must be refused."""
    many = "".join(f"rule Number {n}\n" + "x = d6 + d8 * 2\n" * 60 + "result x\n" for n in range(100))
    for over in (0, 1):
        sides = {
            "500 lines": _rule("x = 1; " * (498 + over) + "result d6"),
            "20 levels": _rule("x = 0; " + "repeat 1 times: " * (20 + over) + "add d2 to x; result x"),
            "50,000 steps, no dice": _rule(f"x = 0; repeat {49_997 + over} times: add 1 to x; result x"),
            "50,000 steps, with dice": _rule(f"x = 0; repeat {24_998 + over} times: x = d2; result x"),
            "calls 50 deep": _rule(f"given n = {50 + over}; if n = 0: result d6; result it(n: n - 1)"),
            "30 digits, written": _rule(f"result {'9' * (30 + over)}"),
            "30 digits, reached": _rule(f"x = {10**30 - 2}; result x + {1 + over}"),
            "2,000 characters of text": _rule(f'x = "{"a" * 500}"; result "{"{x}" * 4}{"a" * over}"'),
            "10,000 dice in a hand": _rule(
                f"hand = pool(5000d1); result size(pool(hand, hand{', 1' * over}))"
            ),
            "10,000 cards": _rule(f"result deal(1, d{10_000 + over})"),
            "1,000 characters in a line": _rule("result d6 #".ljust(1_000 + over, "!")),
            "100 characters in a name": f"rule {'a' * (100 + over)}\nresult d6",
            "200 rules": "".join(f"rule Number {n}\nresult d6\n" for n in range(200 + over)),
            "100,000 characters": many.ljust(100_000 + over, "\n"),
        }
        for name, text in sides.items():
            yield f"{name}, {'over' if over else 'at'}", text, bool(over)
    yield from ((name, _rule(lines), True) for name, lines in _ENDLESS.items())
    yield from ((name, _rule(lines), False) for name, lines in _COSTLY.items())

"""The short table is read here as a player would read it, from its words alone."""

import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

from hearthrule import odds
from hearthrule.engine.outcome.odds import Choice
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.views.best_play import by_place, play_tables
from hearthrule.views.odds_text import odds_text
from hearthrule.words.rules import load_rules, read_rule

ROOMS = load_rules(Path(__file__).parent.parent / "data/rules/one-more-room.rule").find()
RULES = {
    "a hand": 'aim for most result; dice = pool(3d6); if (choose "keep", "again") = "again": dice = pool(3d6); '
    "result dice",
    "two choices": 'aim for result >= 9; die = d6; if (choose "keep", "again") = "again": die = d6; more = d6; '
    'if (choose "keep", "again") = "again": more = d6; result die + more',
    "turns matter": 'aim for most result; die = d10; repeat 4 times:;   if (choose "keep", "again") = "keep": stop;'
    "   die = d10; result die",
    "a lead": 'aim for result; mine = d10; theirs = d10; if (choose "safe", "wild") = "safe": result mine > theirs; '
    "result mine + d12 - 7 > theirs",
    "text": 'aim for most result; sky = if(d2 = 1, "rain", "sun"); late = d2 = 1; way = choose "road", "river", "pass"; '
    'if way = "road": result 3 + late; if way = "river": result if(sky = "rain", 5 - late * 2, 1); result 2',
}


def rule(body):
    return read_rule("rule It\n" + body.replace("; ", "\n"))


def seen(name, situation):
    name = name.lower()
    if found := re.fullmatch(r"(total|highest|lowest) of (.+)", name):
        return {"total": sum, "highest": max, "lowest": min}[found[1]](situation[found[2]])
    if found := re.fullmatch(r"(.+) ([-+]) (.+)", name):
        return situation[found[1]] + int(f"{found[2]}1") * situation[found[3]]
    return situation[name]


def fits(words, value):
    if found := re.fullmatch(r"(-?\d+) (?:or (less|more)|to (-?\d+))", words):
        edge = int(found[1])
        if found[3]:
            return edge <= value <= int(found[3])
        return value <= edge if found[2] == "less" else value >= edge
    return words.startswith("any") or spoken(value) in words.split(" or ")


def check(choices):
    for table, cases in zip(play_tables(choices, 10_000), by_place(choices), strict=True):
        head, *rows = table.cells
        for case in cases:
            values = [seen(name, case.situation) for name in head[:-1]]
            fitting = [row for row in rows if all(map(fits, row, values))]
            assert all("any other" in row for row in fitting[1:])
            assert case.worths[fitting[0][-1]] == case.worths[case.best], (case, table)


def test_one_more_room_takes_two_rows():
    # A room adds 20/6 on average and loses a sixth of the gold, so at 20 it is all one.
    found = odds(ROOMS)
    [table] = play_tables(found.choices)
    assert table.cells == [["Gold", "Choose"], ["20 or less", "go on"], ["21 or more", "go home"]]
    check(found.choices)
    assert "20 or less  go on" in odds_text(found)
    assert odds_text(found, every_row=True).count("go home") > 100


@pytest.mark.parametrize("name", RULES)
def test_it_gives_a_best_option_in_every_situation(name):
    check(odds(rule(RULES[name])).choices)


def test_a_hand_is_told_by_its_total():
    [table] = play_tables(odds(rule(RULES["a hand"])).choices)
    assert table.cells == [["Total of dice", "Choose"], ["10 or less", "again"], ["11 or more", "keep"]]


def test_a_tie_is_not_used_to_go_on_for_ever():
    # On a 6, rolling again is worth 6 too, but only to a player who stops in the end.
    free = 'aim for most result; while yes:;   die = d6;   if (choose "again", "keep") = "keep": result die'
    [table] = play_tables(odds(rule(free)).choices)
    assert table.cells[1:] == [["5 or less", "again"], ["6", "keep"]]


@pytest.mark.parametrize("seed", range(150))
def test_any_play_is_kept(seed):
    chance = random.Random(seed)
    kinds = [
        range(-2, 5),
        range(0, 30, 5),
        [True, False],
        ["a", "b", "c", "d", "e"],
        [(1, 2), (2, 2), (1, 6)],
    ]
    columns = {name: chance.choice(kinds) for name in ["w", "x", "y", "z"][: chance.randint(1, 4)]}
    matter = chance.sample(list(columns), chance.randint(0, len(columns)))
    choices = []
    for _ in range(chance.randint(1, 80)):
        situation = {name: chance.choice(values) for name, values in columns.items()}
        own = random.Random(repr([seed, *map(situation.get, matter)]))
        worths = {option: Fraction(own.randint(0, 2)) for option in "pqr"}
        best, *as_good = [option for option in worths if worths[option] == max(worths.values())]
        choices.append(Choice("", situation, best, worths, as_good))
    check(choices)


def test_a_long_table_says_that_it_is_cut():
    choices = [
        Choice("", {"n": n}, "ab"[n % 2], {"a": Fraction(1 - n % 2), "b": Fraction(n % 2)}) for n in range(99)
    ]
    [table] = play_tables(choices)
    assert (len(table.cells), table.remark) == (41, "These are the first 40 of 99 rows.")

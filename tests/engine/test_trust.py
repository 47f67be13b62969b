"""Which code skips the checks that a user's Python gets."""

import random
import re
from functools import wraps
from pathlib import Path

import pytest

import hearthrule.engine
from hearthrule import RuleError, odds, read_rule, roll, rule
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.trust import is_ours, is_pure
from hearthrule.rulebook import shipped_rules

ATTACK = shipped_rules()["attack"].function


def mine(dice):
    return dice.roll("d6")


@wraps(ATTACK)
def disguised(dice, bonus, ac):
    return random.random() < 0.5


@pytest.mark.parametrize(
    ("code", "ours", "pure"),
    [
        (ATTACK, True, True),
        (read_rule("rule Mine\nresult d6").function, True, True),
        (Play, True, False),
        (mine, False, False),
        (rule(mine), False, False),
        (disguised, False, False),
        ({"__name__": "hearthrule_extras.rules"}, False, False),
        ({}, False, False),
    ],
)
def test_who_is_trusted(code, ours, pure):
    assert (is_ours(code), is_pure(code)) == (ours, pure)


@pytest.mark.parametrize("work", [odds, roll])
def test_wrapping_a_shipped_rule_earns_no_trust(work):
    with pytest.raises(RuleError, match="draws on random"):
        work(disguised, bonus=1, ac=10)


def test_nothing_else_in_the_engine_decides_on_trust():
    texts = {file.name: file.read_text("utf-8") for file in Path(*hearthrule.engine.__path__).rglob("*.py")}
    assert [name for name, text in texts.items() if re.search(r'"hearthrule\.?"', text)] == ["trust.py"]
    assert [name for name, text in texts.items() if "is_shipped" in text] == ["rules.py"]

import random

import pytest

from hearthrule.words.prompts import prompts
from hearthrule.words.rules import read_rule, read_rules

ABOVE = 'rule A\ngiven bonus = 2\ngiven axe = d8\ndie = d20\nblow = attack(bonus: 3)\nif die = 1:\n  result "miss"\n'
SAVED = read_rules("rule Force a door\ngiven might = 1\nresult opens: d6 <= might, noise: d6").rules


def labels(line):
    return [prompt.label for prompt in prompts(ABOVE + line, "", SAVED)]


def tapped(text, *steps):
    """A step in a list is typed."""
    for step in steps:
        if isinstance(step, list):
            text += step[0]
        else:
            [prompt] = [one for one in prompts(text, "", SAVED) if one.label == step]
            assert text.endswith(prompt.erase)
            text = text.removesuffix(prompt.erase) + prompt.insert
    return text


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("", ["if", "otherwise:"]),
        ("if ", ["blow", "die", "roll axe", "bonus", "d20"]),
        ("if die", [">=", "<=", "="]),
        ("if die >= 10", [":"]),
        ("If Di", ["die"]),
        ("add 1 ", ["to"]),
        ("add 1 to ", ["blow", "die", "bonus"]),
        ("x = att", ["attack("]),
        ("x = attack(bonus: 3, ", ["ac:"]),
        ("x = force", ["force_a_door("]),
        ("x = force_a_door(", ["might:"]),
        ("x = force_a_door()", [".opens", ".noise"]),
        ("if blow.", ["hit"]),
        ("say \u201cIt is ", ['"', "{blow}"]),
        ("on die:\n  6", [":", "or less:", "or more:"]),
        ("repeat 3 ", ["times:"]),
        ("aim for most ", ["result"]),
        ('x = choose "a"', [","]),
    ],
)
def test_the_first_words_suit_the_place(line, first):
    assert labels(line)[: len(first)] == first


def test_what_cannot_stand_there_is_not_offered():
    assert not {"stop", "given", "aim for"} & {*labels("  ")}
    assert "stop" in labels("while yes:\n  ")
    assert "otherwise:" not in labels("x = 1\n")
    assert labels("# if ") == []
    assert "die" not in labels("rule B\nresult ")


def test_a_rule_can_be_tapped_in():
    text = tapped(
        "",
        *("rule", ["Door\n"], "given", ["might"], "=", "1", ["\nluck"], "=", "d6", ["\n"]),
        *("if", "luck", "<=", "might", "+", ["1"], ":", ["\n  "], "result", '"', ["open"], '"', ["\n  "]),
        *("otherwise:", "result", '"', ["stuck"], '"'),
    )
    assert [line.rstrip() for line in text.splitlines()] == [
        *("rule Door", "given might = 1", "luck = d6", "if luck <= might + 1:", '  result "open"'),
        'otherwise: result "stuck"',
    ]
    assert read_rule(text).outcomes == ("open", "stuck")


def test_any_text_gets_an_answer():
    chance = random.Random(1)
    pieces = [
        *'\n\n  \t():,."#={\u201c\U0001f3b2',
        "if ",
        "on ",
        "rule ",
        "given ",
        "attack",
        "d6",
        "x",
        "otherwise",
        "a",
    ]
    for _ in range(2000):
        text = chance.choice(["", "rule A\n"]) + "".join(chance.choices(pieces, k=chance.randint(0, 14)))
        at = chance.randint(0, len(text))
        assert all(text[:at].endswith(prompt.erase) for prompt in prompts(text[:at], text[at:], SAVED))


def test_a_rule_that_acts_can_be_tapped_out():
    text = tapped(
        "rule A\n", "when", "a character is hit", ["\n"], "take", ["1 "], "from", "who", ".rations", ["\n"]
    )
    text = tapped(text, "give", "who", ['"sore" '], "for", "2", "rounds", "with", "attack:", "-1")
    assert text.split("\n")[1:] == [
        "when a character is hit ",
        "take 1 from who.rations",
        'give who "sore" for 2 rounds with attack: -1 ',
    ]
    assert read_rule(text).is_at_table

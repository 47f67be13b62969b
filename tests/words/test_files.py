"""A rule file as phones, Windows and word processors save it."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from hearthrule import Campaign, InputError, odds, roll

CLEAN = """\
rule Café run
# Who gets away, and at what price.
given thief = no     # A thief leads the way
given penalty = -1 from -5 to 5
given way = "left" from "left", "right"

égard = thief + penalty
if d6 >= 5 and way != "right":
  take 1 from égard
on 2d6 - 1 + égard:
  6 or less: result "caught"
  7-9: result "away, at a price"
  10+:
    say "It's {2 * 3} miles."
    result "évasion"
"""
# 2d6 less 2, or one time in three less 3.
RIGHT = {"caught": Fraction(41, 54), "away, at a price": Fraction(2, 9), "évasion": Fraction(1, 54)}


def quoted(opening, closing):
    return re.sub(r'"([^"]*)"', rf"{opening}\1{closing}", CLEAN)


def indented(indent):
    return re.sub(r"(?m)^ +", lambda found: indent * (len(found[0]) // 2), CLEAN)


TYPED = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR twice": CLEAN.replace("\n", "\r\r\n"),
    "soft line breaks": CLEAN.replace("\n", "\x0b"),
    "line separators": CLEAN.replace("\n", "\u2028"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "no last newline": CLEAN.rstrip(),
    "trailing spaces": CLEAN.replace("\n", " \t\n"),
    "curly quotes": quoted("\u201c", "\u201d").replace("'", "\u2019"),
    "curly quotes, both closing": quoted("\u201d", "\u201d"),
    "German quotes": quoted("\u201e", "\u201c"),
    "French quotes": quoted("\u00ab\u00a0", "\u00a0\u00bb").replace(":", "\u202f:"),
    "single quotes": quoted("\u2018", "\u2019").replace("'", "\u2019"),
    "tabs": indented("\t"),
    "no-break indents": indented("\u00a0 "),
    "ideographic indents": indented("\u3000"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "all indented": re.sub(r"(?m)^", "    ", CLEAN),
    "en dashes": CLEAN.replace("-", "\u2013"),
    "em dashes": CLEAN.replace("-", "\u2014"),
    "minus signs": CLEAN.replace("-", "\u2212"),
    "signs": CLEAN.replace(">=", "\u2265").replace("!=", "\u2260").replace("*", "\u00d7"),
    "full-width marks": CLEAN.replace(":", "\uff1a").replace(" = ", " \uff1d "),
    "autocapitals": re.sub(r"(?m)(^\s*|: )(\w)", lambda found: found[1] + found[2].upper(), CLEAN),
    "capitals": re.sub(
        r'(?m)(^|")([^"]*)("[^"]*|$)', lambda found: found[1] + found[2].upper() + found[3], CLEAN
    ),
    "accents apart": CLEAN.replace("é", "e\u0301"),
    "unseen marks": CLEAN.replace("\n", "\u200b\n\u200e"),
    "in a forum's code fence": f"```\n{CLEAN}```\n",
}
SAVED = {name: text.encode() for name, text in TYPED.items()} | {
    "UTF-8 with a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": ("\ufeff" + TYPED["CRLF"]).encode("utf-16-le"),
    "UTF-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "cp1252": TYPED["curly quotes"].replace("-", "\u2013").replace("\n", "\r\n").encode("cp1252"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_has_the_same_odds_however_it_was_saved(way, tmp_path):
    (file := tmp_path / "run.rule").write_bytes(SAVED[way])
    assert dict(odds(f"{file}:café run")) == RIGHT
    assert roll(str(file), faces=[1, 6, 6]).outcome == "évasion"


@pytest.mark.parametrize("name", ["run.rule.txt", "RUN.RULE", "my run (1).rule", "run.txt"])
def test_a_file_may_have_the_name_that_a_phone_gave_it(name, run):
    Path(name).write_bytes(SAVED["UTF-16"])
    assert "41/54" in run(f'odds "{name}"').output
    run(f'campaign rules "{name}" --campaign ours')
    with Campaign("ours") as campaign:
        assert dict(odds(campaign.rule("Café run"))) == RIGHT


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"{\\rtf1\\ansi rule Run\\par result d6}", "plain text"),
        (b"PK\x03\x04\x14\x00\x06\x00[Content_Types].xml\xa2\x04", "plain text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00\x00", "plain text"),
        (b"%PDF-1.7\n1 0 obj", "plain text"),
        (CLEAN.encode("utf-16-le"), "plain text"),
        (b"", "begins with a line that names it"),
    ],
    ids=["RTF", "docx", "doc", "PDF", "UTF-16 with no BOM", "empty"],
)
def test_a_file_that_is_not_plain_text_says_so(data, words, tmp_path):
    (file := tmp_path / "run.rule").write_bytes(data)
    with pytest.raises(InputError, match=words):
        odds(str(file))


def test_a_table_whose_title_begins_with_rule_is_still_a_table(tmp_path):
    (file := tmp_path / "moods.txt").write_text("Rule of the day\n1. Say nothing\n2. Shout\n")
    assert dict(odds(str(file))) == {"Say nothing": Fraction(1, 2), "Shout": Fraction(1, 2)}

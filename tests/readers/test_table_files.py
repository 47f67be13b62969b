import json

import pytest
from markdown_it import MarkdownIt
from table_texts import read_tables

from hearthrule import InputError
from hearthrule.engine.rule.coverage import flaws
from hearthrule.engine.rule.table import Span, Table
from hearthrule.views.table_files import table_as_foundry, table_as_markdown

AWKWARD = [
    "a | b \\| c \\",
    "<script>alert(1)</script> <b>x</b><br> &amp; &",
    "*a* _b_ `c` [d](e) ![f](g) ~~h~~ #i $j$ ==k== %%l%% ^m",
    "[[/r 1d6]] @UUID[x]{y} [[Note|alias]] `dice: 1d4` &Reference[z]",
    "2d6*10 gp ½ é",
    "---",
    "d6",
    "1-2",
]
WRITERS = [table_as_markdown, table_as_foundry]


def again(table, write):
    (read,) = read_tables(write(table).encode(), "pasted.txt")
    return read


@pytest.mark.parametrize("write", WRITERS)
def test_text_stays_text(write):
    table = Table("<i>A</i> | *B* #", [(Span(n, n), text) for n, text in enumerate(AWKWARD, 1)], "d8")
    read = again(table, write)
    assert (read.name, read.entries) == (table.name, table.entries)
    shown = MarkdownIt().enable("table").render(write(table)) if write is table_as_markdown else write(table)
    assert "<script" not in shown
    assert "<b>" not in shown


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    "text",
    [
        "2d6,x\n6 or less,a\n7-9,b\n10+,c",
        "d66,x\n11-36,a\n41-66,b",
        "d66,x\n1-36,a\n37-66,b",
        "d100,x\n00-49,a\n50-99,b",
        "d6-4,x\n-3 to -1,a\n0,b\n1-2,c",
        "d6,x\n1-2,a\n4-6,b",
        "d6,x\n1-4,a\n4-6,b",
        "Overlapping rows all apply.\nd6,x\n1-4,a\n4-6,b",
    ],
)
def test_round_trip(text, write):
    (table,) = read_tables(text.encode(), "a.csv")
    read = again(table, write)
    assert (read.name, read.dice, read.entries) == (table.name, table.dice, table.entries)
    assert flaws(read) == flaws(table)


def test_foundry_gets_closed_ranges_and_an_edit_there_wins():
    (table,) = read_tables(b"2d6,x\n6 or less,a\n7+,b", "a.csv")
    data = json.loads(table_as_foundry(table))
    assert [(result["range"], result["weight"]) for result in data["results"]] == [([2, 6], 5), ([7, 12], 6)]
    data["results"][0]["range"] = [2, 5]
    assert read_tables(json.dumps(data).encode(), "a.json")[0].entries[0][0] == Span(2, 5)


def test_dice_that_foundry_spells_otherwise_are_refused():
    with pytest.raises(InputError, match="Foundry would not read d6!"):
        table_as_foundry(Table("A", [(Span(1, 6), "a")], "d6!"))

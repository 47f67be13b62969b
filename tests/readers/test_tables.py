import json
from datetime import date
from fractions import Fraction

import pytest
from table_texts import read_tables
from workbooks import ods, xlsx

from hearthrule import InputError, odds
from hearthrule.engine.rule.coverage import flaws
from hearthrule.engine.tables.table_rule import table_rule

SKY = [("1-2", "Sun"), ("3-5", "Rain, then fog"), ("6", "Snow")]


def read(data, filename="pasted.txt"):
    return read_tables(data if isinstance(data, bytes) else data.encode(), filename)


def rows(table):
    return [(str(span), text) for span, text in table.entries]


def foundry(*results, **table):
    return json.dumps({"name": "Loot", "formula": "1d6", "results": results, **table})


@pytest.mark.parametrize(
    "data",
    [
        'd6,Sky\n1-2,Sun\n3-5,"Rain, then fog"\n6,Snow',
        "d6,Sky\n1-2,Sun\n3-5,Rain, then fog\n6,Snow",
        "W6;Sky\r\n1 – 2;Sun\r\n3 TO 5;Rain, then fog\r\n6.0;Snow\r\n",
        "Roll (D6)\tSky\n1‒2\tSun\n3—5\tRain, then fog\n6\tSnow".encode("utf-16"),
        "My sky;\n2024;\n\n;d6;Sky\n;;\n;1−2;Sun\n\n;3－5;Rain, then fog\n;6;Snow\n\nFrom my notes",
        "Sky (d6)\nRoll;Result\n1-2;Sun\n3-5;Rain, then fog\n6;Snow",
        "1-2;Sun\n3-5;Rain, then fog\n6;Snow",
        "Sky;d6\nSnow;6\nSun;1-2\nRain, then fog;3-5",
        "Min;Max;Sky\n1;2;Sun\n3;5;Rain, then fog\n6;;Snow",
        "d6;;Sky\n1;2;Sun\n3;5;Rain, then fog\n6;6;Snow",
        "1;2;Sun\n3;5;Rain, then fog\n6;6;Snow",
        "Weight;Sky\n2;Sun\n3;Rain, then fog\n1;Snow",
        "d6;Sky;;d6;Sky\n1-2;Sun;;6;Snow\n3-5;Rain, then fog",
        "1-2;Sun;6;Snow\n3-5;Rain, then fog",
        "d6;Sky\n1-2;Sun\nd6;Sky\n3-5;Rain, then fog\n6;Snow",
        'd6;Sky\n\'1-2;Sun\n="3-5";Rain, then fog\n6.;Snow',
        "d6;Sky\n2-Jan;Sun\n05. Mrz;Rain, then fog\n6;Snow",
        "d6;Sky\n01/02/2024;Sun\n45356;Rain, then fog\n6;Snow",
        "d6 Sky\n1-2 Sun\n3 - 5 Rain, then\nfog\n6 - Snow",
        "Sky\n\n1-2. Sun\n3-5: Rain, then fog\n6) Snow",
        "d6 | Sky\n--|--\n1-2 | **Sun**\n3-5 | Rain,<br>then [fog](x.md)\n6 | [[Weather|Snow]]",
        "> [!tip] Sky\n> | `dice: d6` | Sky |\n> |:-:|-|\n> |1-2|Sun|\n> |3-5|Rain|then fog|\n> |6|Snow|",
        "|1-2|Sun|\n|3-5|Rain, then fog|\n\n|6|Snow|",
        xlsx(A=[["d6", "Sky"], [date(2024, 1, 2), "Sun"], [date(2024, 5, 3), "Rain, then fog"], [6, "Snow"]]),
        ods([["d6", "Sky"], [date(2024, 2, 1), "Sun"], ["3-5", "Rain, then fog"], [6, "Snow"]]),
        foundry(
            {"range": [6, 6], "weight": 9, "name": "Snow", "description": ""},
            {"range": [1, 2], "text": "<p>@UUID[Item.x]{Sun}</p>"},
            {"range": [3, 5], "description": "<p>Rain,</p><p>then&nbsp;<b>f</b>og</p>"},
        ),
    ],
    ids=lambda data: repr(data[:30]),
)
def test_the_forms_of_one_table(data):
    (table,) = read(data)
    assert rows(table) == SKY
    assert odds(table_rule(table))["Rain, then fog"] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("d%,x\n01-90,a\n91-00,b", "1/10"),
        ("d100,x\n1-99,a\n0,b", "1/100"),
        ("d100,x\n00-89,a\n90-99,b", "1/10"),
        ("d100,x\n1,a\nFeb-50,a\n51-100,b", "1/2"),
        ("d10,x\n1-8,a\n9-0,b", "1/5"),
        ("d10,x\n0,a\n1-9,a\n10,b", "1/10"),
        ("2d6,x\n6 or less,a\n7-9,a\n10+,b", "1/6"),
        ("2-6,a\n7,b\n8-12,a", "1/6"),
        ("d6-4,x\n−3 to −2,a\n-1-0,b\n1+,a", "1/3"),
        ("4dF,x\n-4--1,a\n0,b\n+1 or more,a", "19/81"),
        ("d66,x\n11-16,b\n21-66,a", "1/6"),
        ("11-16,b\n21-66,a", "1/6"),
        ("d66,x\n1-6,b\n7-66,a", "1/11"),
        ("d666,x\n111-166,b\n211-666,a", "1/6"),
        ('d6,x\n"1, 3, 5",a\n"2, 4, 6",b', "1/2"),
        ("|d2|\n|-|\n|a|\n|b|", "1/2"),
        ("d3\na\nb\nc", "1/3"),
        ("d2,x\n1,a\n2,b\nTotal,2", "1/2"),
    ],
)
def test_numbers_and_dice(text, chance):
    (table,) = read(text)
    assert odds(table_rule(table))["b"] == Fraction(chance)


def test_several_result_columns_keep_their_headings():
    (table,) = read("d2,Foe,Number,d4\n1,Rats,2d6,3\n2,Ogre,,")
    assert table.rows == ("Foe: Rats; Number: 2d6; d4: 3", "Foe: Ogre")


@pytest.mark.parametrize(
    "data",
    [
        "d2,Beast\n1,Rat\n2,Owl\nd3,Mood\n1-2,Calm\n3,Angry",
        "d2,Beast,,d3,Mood\n1,Rat,,1-2,Calm\n2,Owl,,3,Angry",
        "Beast\n1,Rat\n2,Owl\n\nMood\n1-2,Calm\n3,Angry",
        "Beast\nd2,Result\n1,Rat\n2,Owl\nMood\nd3,Result\n1-2,Calm\n3,Angry",
        "# Beast\n|d2|x|\n|-|-|\n|1|Rat|\n|2|Owl|\n\n**Table: Mood**\n\n|d3|x|\n|-|-|\n|1-2|Calm|\n|3|Angry|",
        "# All\n|d2|Beast|\n|-|-|\n|1|Rat|\n|2|Owl|\n|**d3**|**Mood**|\n|1-2|Calm|\n|3|Angry|\n"
        "\n|Item|Cost|\n|-|-|\n|Rope|1 gp|\n\n```\n|d2|Sample|\n|-|-|\n|1|a|\n```",
        xlsx(Beast=[[1, "Rat"], [2, "Owl"]], Notes=[["Hello"]], Mood=[["1-2", "Calm"], [3, "Angry"]]),
    ],
    ids=lambda data: repr(data[:30]),
)
def test_several_tables(data):
    assert [(table.name, table.dice, table.rows) for table in read(data)] == [
        ("Beast", "d2", ("Rat", "Owl")),
        ("Mood", "d3", ("Calm", "Angry")),
    ]


def test_obsidian_and_foundry_markup_becomes_words():
    (table,) = read(
        "|dice: 1d%|x|\n|-|-|\n|1-50|`dice: [[A#^rare]]`|\n|51-00|2d6*10 gp, `dice: 1d4*5` gems|\n^main"
    )
    assert table.rows == ("(roll on A#rare)", "2d6*10 gp, 1d4*5 gems")
    assert "main" in table.aliases
    text = "[[/r 1d4 + 1]] eggs: [[/save constitution dc=15]] or be &amp;Reference[poisoned]"
    (table,) = read(foundry({"range": [1, 6], "text": text}))
    assert table.rows == ("1d4 + 1 eggs: DC 15 constitution or be poisoned",)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1,a\n2,b", "rolled with d2"),
        ("|d2|x|\n|-|-|\n|1-2|a|\n\n|CR|XP|\n|-|-|\n|0|10|\n|1/8|25|", "1 table without dice. At line 8"),
        (foundry({"range": [1, 6], "text": "", "img": "a.svg"}), "1-6 has no text"),
        ("d4,x\n2-Jan,a\n3-4,b", "row 2, a spreadsheet made a date, 2-Jan, of the range 1-2"),
        ("d20 + Wisdom,x\n1-10,a\n11+,b", "read as d20"),
        ("d2,x\n1,a\nRare\n2,b", "Row 3 is not part of the table: 'Rare'"),
        (foundry({"range": [1, 6], "text": "a"}, replacement=False), "twice"),
    ],
)
def test_assumptions_are_noted(text, note):
    assert note in " ".join(read(text)[0].notes)


def test_a_row_for_a_total_of_0_does_not_hide_a_gap():
    assert list(map(str, flaws(read("d10,x\n-1,a\n0,b\n1-9,c")[0]))) == ["no row covers 10"]


def test_a_missing_last_row_does_not_change_the_die():
    assert read("1-50,a\n51-96,b")[0].dice == ""
    assert list(map(str, flaws(read("d100,x\n1-50,a\n51-96,b")[0]))) == ["no row covers 97-100"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no random table"),
        ("Name,Gold\nPim,12", "no random table"),
        ("d2,x\none,a", "row 2, 'one'"),
        ("d6,x", "has no rows"),
        ("d6,x\nl,a\n2-6,b", "row 2, 'l' is not a number"),
        ("d6,x\n1,a\n5-2,2d6\n6,b", "row 3, '5-2' is not a number or a rising range"),
        ("1,a\n2,b\nE,c", "row 3, 'E'"),
        ("d6,x\n1-3,a\n,2d6 wolves\n4-6,b", "row 3, '2d6 wolves' has no number"),
        ("d2,x\n1,a\n2,", "row 3, '2' has no result"),
        ("d2,x\n1,a\n2,#REF!", "spreadsheet error #REF!"),
        ("\n|d2|x|\n|-|-|\n|1|a|\n|two|b|", "line 5, 'two'"),
        ("d6\na\nb", "headed d6 but has 2 lines"),
        ('{"name": "a",', "not valid JSON"),
        ('{"name": "a"}', "not a Foundry table"),
        (foundry({"range": [3], "text": "a"}), 'result 1: Its "range"'),
        (foundry({"range": [1, 6], "text": "a"}, formula="1d6+luck"), "plain dice"),
    ],
)
def test_errors_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("line", ["{0},r{0}", "|{0}|r{0}|", "{0} r{0}"])
def test_the_limit_on_rows(line):
    lines = [line.format(number) for number in range(1, 100_001)]
    assert odds(table_rule(read("\n".join(lines[:10_000]))[0]))["r7"] == Fraction(1, 10_000)
    for count in (10_001, 100_000):
        with pytest.raises(InputError, match="10,000 rows"):
            read("\n".join(lines[:count]))


def test_each_flaw_of_wide_overlapping_rows_is_found():
    text = "d20000,x\n" + "".join(f"{number}-{20_001 - number},r\n" for number in range(1, 10_001))
    assert len(flaws(read(text)[0])) == 19_997

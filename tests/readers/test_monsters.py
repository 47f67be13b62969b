"""Old-school stat lines and pages, and what holds for every format."""

import pytest

from hearthrule import InputError, odds
from hearthrule.readers.monsters import MAX_MONSTERS, Strike, passages, read_monsters
from hearthrule.rulebook.monsters import HitDice


def read(text, scale=None):
    return read_monsters(text.encode(), "pasted.txt", scale)


def only(text, scale=None):
    findings = read(text, scale)
    assert findings.unread == ()
    (monster,) = findings.monsters
    return monster


def line(ac="7 [12]", hd="2", att="1 × bite (1d6)", mv="120' (40')", more=""):
    return f"Fen hound: AC {ac}, HD {hd}, Att {att}, MV {mv}{more}"


def block(heading, ac="6 [13]", hd="2* (9hp)", att="2 × claw (1d3)", thac0="18 [+1]", xp="25"):
    return (
        f"{heading}\n\n---\n\n| Armour Class | {ac} |\n| --- | --- |\n| Hit Dice | {hd} |\n"
        f"| Attacks | {att} |\n| THAC0 | {thac0} |\n| Movement | 90’ (30’) |\n| Morale | 9 |\n"
        f"| XP | {xp} |\n\n"
    )


def test_a_stat_line_gives_every_figure():
    monster = only(line(hd="3+1** (14hp)", more=", THAC0 16 [+3], ML 8 (10 at night), XP 1,200, AL Chaotic"))
    assert (monster.name, monster.ac, monster.hp, monster.speed) == ("Fen hound", 12, "3d8+1", 40)
    assert (monster.morale, monster.xp, monster.attacks) == (8, 1200, (Strike("bite", "1d6", 1, 3),))
    assert "10 at night" in monster.notes
    assert "Chaotic" in monster.notes


@pytest.mark.parametrize(
    ("typed", "hit_dice", "hp"),
    [
        ("½ (2hp)", "1/2", "1d4"),
        ("1/2", "1/2", "1d4"),
        ("1–1", "1-1", "1d8-1"),
        ("6 + 2*", "6+2", "6d8+2"),
        ("2d6", "2", "2d6"),
        ("1hp", "1/2", "1"),
    ],
)
def test_hit_dice_give_hit_points(typed, hit_dice, hp):
    monster = only(line(hd=typed))
    assert (str(HitDice.from_input(monster.hit_dice)), monster.hp) == (hit_dice, hp)


@pytest.mark.parametrize(
    ("typed", "routine"),
    [
        ("[2 × claw (1d4 + 1), 1 × bite (2d10)] or breath", [(2, "claw", "1d4+1"), (1, "bite", "2d10")]),
        ("2 x tusk (2d4) or 1 x trample (4d8)", [(2, "tusk", "2d4")]),
        ("1 × talons or beak (1d2)", [(1, "talons or beak", "1d2")]),
        ("2 or 4 × blade (1d6 or by weapon)", [(2, "blade", "1d6")]),
        ("8 × tendril (paralysis)", [(8, "tendril", "")]),
        ("2 claws/1 bite, Dmg 1d4/1d8", [(2, "claws", "1d4"), (1, "bite", "1d8")]),
        ("2, Dmg 1d4/1d8", [(1, "attack", "1d4"), (1, "attack", "1d8")]),
        ("bite 1d6", [(1, "bite", "1d6")]),
        ("None", []),
    ],
)
def test_the_routine_is_one_round_of_attacks(typed, routine):
    assert [(one.times, one.name, one.damage) for one in only(line(att=typed)).attacks] == routine


def test_effects_and_alternatives_are_kept():
    monster = only(line(att="1 × sting (1d6 × 10 + poison) or 1 × spit (stench)"))
    assert (odds(monster.attacks[0].damage).mean, monster.attacks[0].special) == (35, "poison")
    assert "spit (stench)" in monster.notes


@pytest.mark.parametrize(
    ("typed", "speed"),
    [
        ("30’ (10’) / 180’ (60’) flying", 10),
        ("90' (30') swimming / 150' (50') flying", 50),
        ("12", 40),
        ('9"', 30),
        ("120'", 40),
        ("30 ft/round", 30),
    ],
)
def test_speed_is_feet_a_round(typed, speed):
    assert only(line(mv=typed)).speed == speed


def test_a_bare_armour_class_needs_its_scale():
    terse = "Scree boar: HD 4 AC 6 1d3/1d3/1d6 MV 12 ML 7"
    (unread,) = read(terse).unread
    assert unread.name == "Scree boar"
    assert unread.remedy.control == "game"
    assert (only(terse, "ascending").ac, only(terse, "descending").ac) == (6, 13)
    assert [attack.damage for attack in only(terse, "descending").attacks] == ["1d3", "1d3", "1d6"]
    assert only(line(ac="15")).ac == 15


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (line(ac="7 [15]"), "disagree"),
        (line(hd="many"), "Hit Dice"),
        (line(mv="40'"), "40' a round or 13' a round"),
        (line(att="1 × bite (1d6"), "movement"),
        (line(att="1 × bite (2-19)"), "dice"),
        (line(att="1 × breath (1d6 per HD)"), "damage"),
        (line(more=", ML 15"), "2 to 12"),
        ("Fen hound: AC 7 [12], HD 2", "movement"),
    ],
)
def test_one_bad_monster_is_named_and_the_rest_are_read(text, cause):
    findings = read(text + "\n" + line().replace("Fen", "Moor"))
    assert [monster.name for monster in findings.monsters] == ["Moor hound"]
    (unread,) = findings.unread
    assert unread.name == "Fen hound"
    assert cause in unread.cause


@pytest.mark.parametrize(
    "text",
    [
        line().replace(": ", "\n"),
        line().replace(", MV", ",\nMV"),
        "- " + line().replace("Fen hound:", "**Fen hound:**").replace("HD", "**HD**"),
        "Fen hound (" + line().partition(": ")[2] + ")",
        f"```\n{line()}\n```",
    ],
)
def test_layout_does_not_change_a_stat_line(text):
    assert only(text) == only(line())


def test_stray_text_and_repeated_names_are_reported():
    findings = read(f"{line()}\n\nThey hunt at dusk.\n{line(hd='3')}")
    assert [unread.name for unread in findings.unread] == ["Line 3", "Fen hound"]
    assert [monster.hp for monster in findings.monsters] == ["2d8"]


def test_a_page_may_hold_several_blocks():
    page = "# Newt\n\nAll newts regrow [limbs](/wiki/Limb_(Body)).\n\n## Contents\n\n- 1 Bog Newt\n\n"
    page += (
        block("## Bog Newt") + "- **Slime:** Hard to hold.\n\n" + block("## Cave Newt", "7 [12] or 5 [14]")
    )
    bog, cave = read(page).monsters
    assert (bog.name, bog.ac, bog.hp, bog.speed, bog.morale, bog.xp) == ("Bog Newt", 13, "2d8", 30, 9, 25)
    (average,) = bog.unused
    assert average.startswith("Not used: 9hp")
    assert bog.notes == f"{average}\nSlime: Hard to hold.\nAll newts regrow limbs."
    assert (cave.ac, cave.notes) == (12, f"{average}\nAC: 7 [12] or 5 [14].\nAll newts regrow limbs.")


def test_a_block_with_several_sizes_gives_a_monster_for_each():
    page = block("# Gust", "2 [17] / 0 [19]", "8 / 12*", "1 × blow (1d8 / 2d8)", "12 [+7] / 10 [+9]", "5 / 9")
    assert [(one.name, one.ac, one.hp, one.attacks, one.xp) for one in read(page).monsters] == [
        ("Gust (8 HD)", 17, "8d8", (Strike("blow", "1d8", 1, 7),), 5),
        ("Gust (12 HD)", 19, "12d8", (Strike("blow", "2d8", 1, 9),), 9),
    ]
    page = block("# Eel", hd="3 to 4 (8hp per **HD**)", att="3 to 4 × bite (1d4)", thac0="By **HD**")
    assert [(one.hp, one.attacks[0].times) for one in read(page).monsters] == [("24", 3), ("32", 4)]


def test_a_block_copied_from_a_web_page_has_no_bars():
    page = block("# Newt")
    assert only(page.replace("# ", "").replace(" | ", "\t").replace("|", "")) == only(page)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_second_block_from_a_web_page_keeps_its_name(gap):
    pages = [block(name).replace(" | ", "\t").replace("|", "").strip() for name in ("Newt", "Eft")]
    findings = read_monsters(gap.join(pages).encode(), "pasted.txt")
    assert ([one.name for one in findings.monsters], findings.unread) == (["Newt", "Eft"], ())


@pytest.mark.parametrize("data", [b"", b"Permission is granted.", b'{"rows": [1]}', bytes(range(256))])
def test_a_file_with_no_monster_is_named(data):
    findings = read_monsters(data, "LICENSE")
    assert (findings.monsters, [unread.name for unread in findings.unread]) == ((), ["LICENSE"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_give_the_same_monster(encoding):
    text = line(hd="½", mv="90’ (30’)") + "\r\n"
    assert read_monsters(text.encode(encoding), "old.txt").monsters == (only(text),)


def test_too_many_monsters_are_refused():
    with pytest.raises(InputError, match="20,000 monsters"):
        read((line() + "\n") * (MAX_MONSTERS + 1))


@pytest.mark.parametrize("block", [line() + "\n", "Rat\nArmour Class: 7 [12]\nHit Dice: 1\nMove: 12\n\n"])
def test_too_many_are_refused_before_the_blocks_are_found(block, monkeypatch):
    monkeypatch.delattr(passages, "find_blocks")
    with pytest.raises(InputError, match="20,000 monsters"):
        read(block * (MAX_MONSTERS + 1))


def test_prose_that_quotes_figures_does_not_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(passages, "MAX_MONSTERS", 2)
    block = "{}\nAC 7 [12], HD 1, Att none, MV 12\nIn water it has AC 5 [14].\n\n"
    assert len(read(block.format("Rat") + block.format("Vole")).monsters) == 2


@pytest.mark.parametrize("filler", ["(", "1d", "1 / ", "*a", "[a](/"])
def test_an_endless_line_is_refused(filler):
    (unread,) = read(line(more=", ML " + filler * 20_000)).unread
    assert "limit" in unread.cause

"""A job for each feature, as the library, the command and the page are asked for it. `n` is 1, or 10 for a large one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from hearthrule import Campaign, compare, odds, read_rule, roll, solve, study, sweep
from hearthrule.campaign import party, upkeep
from hearthrule.engine.rule.house import BY_THE_BOOK
from hearthrule.readers.monsters import read_monsters
from hearthrule.readers.roster import read_roster
from hearthrule.readers.tables.choice import load_all
from hearthrule.rulebook import find_rule
from hearthrule.views.card import card_svg
from hearthrule.views.exports import export
from hearthrule.views.render import converted
from hearthrule.views.reports import sweep_report


class Job(NamedTuple):
    size: str
    library: Callable[[Campaign], object]
    command: str
    page: str = ""
    form: Mapping[str, str] | None = None
    """With one, the page is posted to."""
    files: Mapping[str, str] = {}
    before: Sequence[str] = ()
    """Commands that are run first, and not timed."""
    entries: int = 0
    """How long a journal it needs."""


_VAULT = """rule Crack the vault
given tumblers = {}
noise = 0
repeat tumblers times:
  knack = 2d6
  if knack <= 5: add d4 to noise
  otherwise if knack <= 8: add 1 to noise
result noise
"""
_ARMOUR = "rule Thick hides\nwhen a foe is hit\nif d6 <= 2: take 1 from damage\n"
_CARD = ("flee", "morale", "reaction", "evade", "chase", "attack", "surprise", "initiative", "poison", "oil")


def _workbench(**query: object) -> str:
    return f"workbench?{urlencode(query)}"


def _roll(n: int) -> Job:
    dice = f"{7 * n}d10kh{3 * n}+2"
    return Job(f"`{dice}`", lambda _: str(roll(dice)), f"roll {dice}", _workbench(mode="roll", dice=dice))


def _roll_words(n: int) -> Job:
    files = {"vault.rule": _VAULT.format(6 * n)}
    form = {"text": files["vault.rule"]}
    return Job(
        f"{6 * n} turns", lambda _: str(roll("vault.rule")), "roll vault.rule", "make/roll", form, files
    )


def _dice_odds(n: int) -> Job:
    dice = f"{5 * n}d8ro1+{2 * n}d12kh{n}"
    return Job(f"`{dice}`", lambda _: odds(dice).mean, f"odds {dice}", _workbench(dice=dice))


def _word_odds(n: int) -> Job:
    text = _VAULT.format(6 * n)
    work = lambda _: odds(read_rule(text)).mean  # noqa: E731
    return Job(f"{6 * n} turns", work, "odds vault.rule", "make/odds", {"text": text}, {"vault.rule": text})


def _sweep(n: int, ending: str = "") -> Job:
    over = {"party": "1..10", "pursuers": f"1..{10 * n}"}

    def work(_: Campaign) -> object:
        swept = sweep("flee", "escaped", over=over)
        return export([sweep_report(swept)], ending) if ending else swept

    command = f"sweep flee --measure escaped --over party=1..10 --over pursuers={over['pursuers']}"
    page = _workbench(
        rule="flee", mode="sweep", measure="escaped", x="party", x_values="1..10", y="pursuers", y_values=over["pursuers"]
    )  # fmt: skip
    if ending:
        command, page = f"{command} --out cells.{ending}", f"{page}&format={ending}"
    return Job(f"{100 * n:,} cells", work, command, page)


def _solve(n: int) -> Job:
    dice, values = f"(k)d6 >= {40 * n}", f"1..{20 * n}"
    return Job(
        f"{20 * n} values",
        lambda _: solve(dice, over={"k": values}, goal="60%"),
        f"solve '{dice}' --over k={values} --goal 60%",
        _workbench(dice=dice, mode="solve", tune="k", tune_values=values, goal="60%"),
    )


def _compare(n: int) -> Job:
    one, other = f"{4 * n}d10", f"{6 * n}d6+{n}"
    page = _workbench(dice=one, mode="compare", other=other)
    return Job(f"`{one}` and `{other}`", lambda _: compare(one, other), f"compare {one} {other}", page)


def _study(n: int) -> Job:
    fights = 200 * n
    return Job(
        f"{fights:,} fights",
        lambda _: study("running-away", fights=fights),
        f"study running-away --fights {fights}",
        f"studies/running-away?p.fights={fights}",
    )


def _card(n: int) -> Job:
    names = _CARD[:n]
    return Job(
        f"{n} of the rules",
        lambda _: converted(card_svg(list(map(find_rule, names)), BY_THE_BOOK, "Ours", "a4"), "pdf"),
        f"card {' '.join(names)} --out card.pdf",
        f"card?{urlencode({'rules': names, 'title': 'Ours', 'paper': 'a4', 'format': 'pdf'}, doseq=True)}",
    )


def _roster(n: int) -> Job:
    rows = (f"Hireling {at},Fighter,{1 + at % 6},{9 + at % 9},chain,spear,Ride +2\n" for at in range(8 * n))
    text = "Name,Class,Level,Str,Armour,Weapon,Skills\n" + "".join(rows)

    def work(campaign: Campaign) -> object:
        roster = read_roster(text.encode(), "crew.csv", None)
        return campaign.change("import", partial(party.import_roster, roster=roster, replacing=False))

    return Job(f"{8 * n} rows", work, "party import crew.csv", "party", {"text": text}, {"crew.csv": text})


def _monsters(n: int) -> Job:
    text = "".join(
        f"Lurker {at}\nAC 6 [13], HD {1 + at % 9}+1, Att 2 x claw (1d4), 1 x bite (1d8), MV 90' (30'), ML 9\n"
        "It waits under bridges, and fears fire.\n\n"
        for at in range(100 * n)
    )

    def work(campaign: Campaign) -> object:
        findings = read_monsters(text.encode(), "beasts.txt")
        return campaign.change("import", partial(upkeep.add_monsters, findings=findings, replacing=False))

    files = {"beasts.txt": text}
    return Job(f"{100 * n:,} blocks", work, "bestiary import beasts.txt", "bestiary", {"text": text}, files)


def _omens(n: int) -> dict[str, str]:
    """One row in five rolls again."""
    again = {0: "Roll again", 5: "Roll twice, ignoring this result"}
    rows = (
        f"| {at} | {again.get(at % 10, f'1d6 crows at milestone {at}')} |\n" for at in range(1, 100 * n + 1)
    )
    return {"omens.md": f"# Omens\n| d{100 * n} | Result |\n|---|---|\n{''.join(rows)}"}


def _table_import(n: int) -> Job:
    def work(campaign: Campaign) -> object:
        tables = load_all("omens.md")
        return campaign.change("import", partial(upkeep.add_tables, tables=tables, replacing=False))

    files = _omens(n)
    return Job(
        f"{100 * n:,} rows", work, "campaign tables omens.md", "tables", {"text": files["omens.md"]}, files
    )


def _table(n: int, mode: str) -> Job:
    work = odds if mode == "odds" else roll
    return Job(
        f"{100 * n:,} rows",
        lambda campaign: work(campaign.rule("Omens")),
        f"{mode} Omens",
        _workbench(rule="Omens", mode=mode),
        files=_omens(n),
        before=["campaign tables omens.md"],
    )


def _action(n: int) -> Job:
    monsters = f"{6 * n} cellar goblins"
    work = lambda campaign: campaign.play("meet", monsters=monsters)  # noqa: E731
    return Job(f"{6 * n} foes", work, f"play meet {monsters}", "do/meet", {"monsters": monsters})


def _undo(n: int) -> Job:
    return Job(f"{6 * n} foes", Campaign.undo, "undo", "undo", {}, before=[_action(n).command])


def _forecast(n: int) -> Job:
    monsters = f"{5 * n} moor wolves"
    return Job(
        f"{5 * n} foes",
        lambda campaign: campaign.forecast(monsters, trials=1_000),
        f"forecast {monsters} --trials 1000",
        f"forecast?{urlencode({'part': 'whole', 'monsters': monsters})}",
    )


def _change(n: int) -> Job:
    text = "".join(_ARMOUR.replace("hides", f"hides {letter}") for letter in "abcdefghij"[:n])
    return Job(
        f"{n} in the fight",
        lambda campaign: campaign.change_in_chances(campaign.save_rules(text, replace=True)),
        "campaign rules hides.rule --replace",
        "forecast/change/2",
        files={"hides.rule": text, "first.rule": text.replace("<= 2", "<= 1")},
        before=["campaign rules first.rule"],
    )


def _journal(n: int) -> Job:
    work = lambda campaign: campaign.journal(30)  # noqa: E731
    return Job(f"{500 * n:,} entries", work, "log 30", "journal", entries=1_000 * n)


def _export(n: int) -> Job:
    return Job(
        f"{500 * n:,} entries",
        lambda campaign: b"".join(campaign.export()),
        "campaign export ours.json",
        "campaign/campaign.json",
        entries=500 * n,
    )


def _import(n: int) -> Job:
    return Job(
        f"{500 * n:,} entries",
        lambda campaign: campaign.restore(Path("ours.json").read_bytes(), replace=True),
        "campaign import ours.json --replace",
        "campaign/import",
        {"file": "ours.json", "replace": "yes"},
        before=[_export(n).command],
        entries=500 * n,
    )


JOBS: dict[str, Callable[[int], Job]] = {
    "roll dice": _roll,
    "roll a rule in words": _roll_words,
    "odds of dice": _dice_odds,
    "odds of a rule in words": _word_odds,
    "sweep": _sweep,
    "solve": _solve,
    "compare": _compare,
    "study": _study,
    "card": _card,
    "sweep to PNG": partial(_sweep, ending="png"),
    "sweep to xlsx": partial(_sweep, ending="xlsx"),
    "import a roster": _roster,
    "import monsters": _monsters,
    "import a table": _table_import,
    "roll on a table": partial(_table, mode="roll"),
    "odds of a table": partial(_table, mode="odds"),
    "meet foes": _action,
    "undo": _undo,
    "forecast": _forecast,
    "survival before and after a rule": _change,
    "journal": _journal,
    "export a campaign": _export,
    "import a campaign": _import,
}

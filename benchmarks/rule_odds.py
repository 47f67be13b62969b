"""Each shipped rule's odds, listed in full, at the sizes met at a table and at larger ones."""

from functools import partial
from typing import Any

from benchmarks.fresh import measure
from benchmarks.report import Report, figure
from benchmarks.user_rules import duel_with_repeat, plain_duel
from benchmarks.workloads import Work
from hearthrule import odds
from hearthrule.rulebook import shipped_rules
from hearthrule.views.reference import describe

_EIGHT = "+5 alert, +2, +0, -1 distracted, +3 alert, +1, +4 distracted, +0 alert"
_SIX = "+2, +0 alert, -1, +3, +1 distracted, +4"
_DUEL = {"a_bonus": 6, "a_damage": "1d8+3", "b_bonus": 4, "b_ac": 16, "b_damage": "2d6+1"}

# A name, the goal in milliseconds, the target and its parameters.
_CASES: list[tuple[str, int, Any, dict[str, Any]]] = [
    ("surprise, 8 against 6", 100, "surprise", {"party": _EIGHT, "foes": _SIX}),
    ("the same, each alone", 100, "surprise", {"party": _EIGHT, "foes": _SIX, "alone": True}),
    *(
        (
            f"rounds-to-kill, level 15, {style}",
            100,
            "rounds-to-kill",
            {"level": 15, "style": style, "strength": 16},
        )
        for style in ("book", "simple", "scaling")
    ),
    ("staged-chase, 7 stages", 100, "staged-chase", {"stages": 7, "predator_skills": "1,2,3,4,5,6,7"}),
    ("full-attack, 8 attacks", 100, "full-attack", {"bonuses": "20/20/15/15/10/10/5/5", "ac": 18}),
    ("stay-alert, 8 hours", 100, "stay-alert", {"turns": 48}),
    ("duel, 25 hp, with initiative", 100, "duel", {"a_hp": 25, "b_hp": 25, "first": "initiative", **_DUEL}),
    ("duel, level 4 against 4 Hit Dice", 100, "duel", {"a_level": 4, "a_style": "scaling", "b_hit_dice": 4}),
    ("a user's plain duel, 60 hp", 1_000, plain_duel, {"hp": 60}),
    ("the same, written with `repeat`", 1_000, duel_with_repeat, {"hp": 60}),
    ("duel, 120 hp", 2_000, "duel", {"a_hp": 120, "b_hp": 120, **_DUEL}),
    *(
        (
            f"best-split, 30 against 40, {pursuit}",
            2_000,
            "best-split",
            {"party": 30, "pursuers": 40, "pursuit": pursuit},
        )
        for pursuit in ("proportion", "most-harm", "one-trail")
    ),
]
_EXAMPLES = {
    name: {key: value for key, value in describe(rule).example.items() if key != "faces"}
    for name, rule in shipped_rules().items()
}


def _listed_odds(target: Any, params: dict[str, Any]) -> None:
    if odds(target, **params).kind == "estimated":
        raise SystemExit(f"The odds of {target} were estimated.")


WORK = {name: Work(partial(_listed_odds, name, params), repr) for name, params in _EXAMPLES.items()}
WORK |= {name: Work(partial(_listed_odds, target, params), repr) for name, _, target, params in _CASES}


def run() -> Report:
    report = Report("Odds of", "ms", "Peak MB", "Goal")
    slowest, worst = max((measure("rule_odds", name), name) for name in _EXAMPLES)
    rows = [(f"the slowest of all {len(_EXAMPLES)} rules on their examples ({worst})", 100, slowest)]
    for name, goal, result in rows + [
        (name, goal, measure("rule_odds", name)) for name, goal, _, _ in _CASES
    ]:
        cells = [name, figure(result.milliseconds), figure(result.megabytes), f"{goal:,} ms, 200 MB"]
        report.row(cells, result.milliseconds < goal and result.megabytes < 200)
    return report

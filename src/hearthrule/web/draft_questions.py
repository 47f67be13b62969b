"""What the editor asks about a text that is not saved. Like any slow question, it is answered in another process."""

from fractions import Fraction
from typing import Any, NamedTuple

from hearthrule.api import odds, roll
from hearthrule.budget import Limits
from hearthrule.campaign.campaign import Campaign
from hearthrule.engine.outcome.odds import OddsKind
from hearthrule.engine.rule.house import House
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError, LineError, listing
from hearthrule.lab.picks import written_outcomes
from hearthrule.views.best_play import play_tables
from hearthrule.views.odds_moved import Glance, glance
from hearthrule.views.post import MARKUPS, post
from hearthrule.web.drafts import RuleDraft, ShownMistake
from hearthrule.web.questions import Panel, odds_panels, shown_odds
from hearthrule.words.editing import standing_alone
from hearthrule.words.reach import reach
from hearthrule.words.rules import WordRule

_MOST_TOLD = 60
_REACH_SECONDS = 2.0


class Shown(NamedTuple):
    panels: list[Panel]
    glance: Glance
    sample: Panel


class Reached(NamedTuple):
    lines: dict[int, str]
    """How often each is reached, in four letters or so."""
    never: list[int]
    """Those with no chance at all or, if the odds are not exact, none that was found."""
    words: str


class DraftQuestion(NamedTuple):
    mode: str
    """`odds`, `roll`, `reach`, or a kind of post."""
    draft: RuleDraft
    params: dict[str, Any]
    seed: int = 0
    narrow: bool = False

    def answer(self, campaign: Campaign, limits: Limits) -> Shown | Panel | Reached | str | ShownMistake:
        with campaign.look() as play:
            house, (book, rule) = play.saved_house, self.draft.read(play.ledger)
        if self.mode == "roll":
            return self._sample(rule, house)
        if self.mode == "reach":
            return _reached(rule, self.params, Solver(limits._replace(seconds=_REACH_SECONDS), house))
        try:
            found = odds(rule, house=house, limits=limits, **self.params)
        except InputError as error:
            return self.draft.fault(error)
        if self.mode == "odds":
            panels = odds_panels(rule, found, self.params, house, self.narrow)
            return Shown(panels, glance(found, written_outcomes(rule, house)), self._sample(rule, house))
        shown = shown_odds(rule, found, self.params, house)
        text = standing_alone(self.draft.text, book)
        return post(MARKUPS[self.mode], rule.name, text, shown, play_tables(found.choices))

    def _sample(self, rule: WordRule, house: House) -> Panel:
        """The seed stays as the text changes, so that the same dice show what an edit did."""
        try:
            rolled = roll(rule, house=house, seed=self.seed, **self.params)
        except LineError as error:
            remark = " A sample takes the first option at each choice." if rule.aim else ""
            return Panel("A sample roll", caption=f"It stopped at line {error.line}. {error.problem}{remark}")
        *lines, verdict = str(rolled).splitlines() or [""]
        if len(lines) > _MOST_TOLD:
            lines[_MOST_TOLD - 10 : -9] = [f"\u2026 {len(lines) - _MOST_TOLD + 1:,} more lines \u2026"]
        remark = "It takes the first option at each choice." if rolled.decisions else ""
        if remark and rule.aim:
            remark += " The odds are for the best play."
        return Panel("A sample roll", verdict, remark, lines=lines)


def _reached(rule: WordRule, params: dict[str, Any], solver: Solver) -> Reached:
    try:
        chances, kind, play = reach(rule, params, solver)
    except InputError:
        return Reached({}, [], "How often each line is reached would take too long to work out.")
    never = [number for number, chance in sorted(chances.items()) if not chance]
    words = "Beside each line is how often a roll carries it out"
    words += ", estimated from trials." if kind == "estimated" else "."
    if never:
        named = [*never[:8], *(["more"] if never[8:] else [])]
        lines = f"Lines {listing(named)} are" if never[1:] else f"Line {never[0]} is"
        given = listing([*(["these settings"] if params else []), *(["this play"] if play else [])])
        verdict = {
            "exact": "never reached",
            "bounded": "reached all but never, if at all",
            "estimated": "not reached in any trial, but may be only rare",
        }[kind]
        words = f"{lines} {verdict}{f', with {given}' if given else ''}. {words}"
    return Reached({number: _briefly(chance, kind) for number, chance in chances.items()}, never, words)


def _briefly(chance: Fraction, kind: OddsKind) -> str:
    if kind == "exact" and chance in (0, 1):
        return "100%" if chance else "never"
    if kind == "estimated" or not chance:
        return f"\u2248{float(chance):.0%}"
    return "<1%" if chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{float(chance):.0%}"

"""The text in the editor, as a request brings it: what it means, and what saving it would do."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.own_rules import save_rules
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import refuse_taken, saved_book, seated
from hearthrule.campaign.state import SavedRule
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import BY_THE_BOOK
from hearthrule.engine.rule.parameters import REQUIRED, fits
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, LineError, listing
from hearthrule.fight.records import key_of
from hearthrule.web.forms import Form, FormField, Typed, form_for
from hearthrule.words.editing import Fix, fixes
from hearthrule.words.rules import Book, WordRule, read_rules
from hearthrule.words.settings import as_written


class ShownMistake(NamedTuple):
    problem: str
    line: int = 0
    at: int = 0
    fixes: tuple[Fix, ...] = ()


class Saving(NamedTuple):
    """What Save would do."""

    is_done: bool
    replaced: list[SavedRule]
    """Saved rules that would be lost, though this text was not made from them."""
    renamed: str
    """The saved rule that was being edited, if the text no longer has its name."""
    obstacle: str


class RuleDraft(NamedTuple):
    text: str
    edited: str = ""
    """The saved rule that it is an edit of."""
    known: frozenset[str] = frozenset()
    """The stamps of the saved texts that it may take the place of."""
    shown: str = ""
    """Which of its rules the odds are of."""

    def others(self, ledger: Ledger) -> Mapping[str, Rule]:
        rules = saved_book(ledger).rules
        return {key: rule for key, rule in rules.items() if key_of(rule.name) != key_of(self.edited)}

    def read(self, ledger: Ledger) -> tuple[Book, WordRule]:
        book = read_rules(self.text, "", self.others(ledger))
        return book, seated(
            ledger, next((rule for rule in book.rules.values() if rule.name == self.shown), book.find())
        )

    def fault(self, error: InputError) -> ShownMistake:
        if not isinstance(error, LineError):
            return ShownMistake(str(error))
        if error.origin:
            return ShownMistake(f"In your saved rule {error.origin}, at line {error.line}: {error.problem}")
        return ShownMistake(error.problem, error.line, error.at, tuple(fixes(self.text, error)))

    def saving(self, ledger: Ledger, book: Book) -> Saving:
        texts = {key_of(rule.name): rule.source.text for rule in book.rules.values()}
        old = ledger.get("rule", self.edited)
        renamed = old if old and key_of(old.name) not in texts else None
        changed = [one for one in ledger.all("rule") if texts.get(key_of(one.name), one.text) != one.text]
        obstacle = ""
        try:
            for rule in book.rules.values():
                refuse_taken(ledger, "rule", rule.name, replace=True)
        except InputError as error:
            obstacle = str(error)
        return Saving(
            not changed and all(ledger.get("rule", key) for key in texts),
            [one for one in (*changed, *filter(None, [renamed])) if stamp(one.text) not in self.known],
            renamed.name if renamed else "",
            obstacle,
        )

    def save(self, play: Play) -> str:
        if lost := self.saving(play.ledger, self.read(play.ledger)[0]).replaced:
            raise InputError(f"That would replace your saved {listing(one.name for one in lost)}.")
        return save_rules(play, self.text, replacing=True, edited=self.edited)


def draft_in(typed: Typed) -> RuleDraft:
    return RuleDraft(
        typed.get("text", "").replace("\r\n", "\n"),
        "" if "both" in typed else typed.get("edit", ""),
        frozenset(" ".join(typed.getlist("known")).split()),
        typed.get("shown", ""),
    )


def stamp(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class Settings:
    """A rule's settings as fields. One keeps what was typed in it until the text gives it a new usual value."""

    def __init__(self, rule: WordRule, typed: Typed) -> None:
        self.form = form_for(rule.parameters, {}, BY_THE_BOOK, prefix="p.")
        for one in self.form:
            if one.widget == "text" and not isinstance(one.setting.default, str | None):
                one.value = as_written(one.setting.kind, one.setting.default)
        self._written = {
            given.parameter.name for given in rule.script.givens if given.parameter.default is not REQUIRED
        }
        self.usual = {f"usual.{one.name}": one.value for one in self.form}
        self.shape = repr([(one.name, one.widget, one.value, one.options, one.about) for one in self.form])
        self._rule = rule
        self.strangers: list[str] = []
        """Those whom a draft or a link names, but who are not at this table."""
        people = [one.name for one in rule.people]
        for one in self.form:
            if (kept := typed.get(f"kept.{one.setting.name}")) is None:
                continue
            if one.setting.name in people and not fits(one.setting, kept):
                self.strangers.append(kept)
            else:
                one.value = kept
        Form(one for one in self.form if typed.get(f"usual.{one.name}") == one.value).fill(typed)
        self.params: dict[str, Any] = {
            item.name: item.default for item in rule.parameters
        } | self.form.params()

    @property
    def tried(self) -> dict[str, str]:
        """Those that differ from the text's."""
        return {
            one.setting.name: one.value
            for one in self.form
            if one.setting.name in self._written and self._is_tried(one)
        }

    @property
    def changed(self) -> dict[str, str]:
        """All that was typed, right or wrong, for the draft to keep. It comes back as `kept.NAME`."""
        return {
            one.setting.name: one.value for one in self.form if one.value != self.usual[f"usual.{one.name}"]
        }

    @property
    def for_a_link(self) -> dict[str, str]:
        """Its reader has another party, so the numbers that came from this one's sheets go too."""
        if self.form.has_errors:
            return self.changed
        used = self._rule.figures_used(self._rule.bind((), self.params, BY_THE_BOOK))
        return {name: spoken(value) for name, _, value in used if isinstance(value, int)} | {
            name: value for name, value in self.changed.items() if value.strip()
        }

    @staticmethod
    def _is_tried(one: FormField) -> bool:
        return (
            bool(one.value.strip())
            and not one.error
            and one.setting.read(one.value.strip()) != one.setting.default
        )

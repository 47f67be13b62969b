"""The sorts of what a rule reads and changes at the table, and a record of all that it uses there."""

import re
from dataclasses import dataclass, field

from hearthrule.dice.syntax import Name
from hearthrule.errors import LineError, did_you_mean, listing, nearest
from hearthrule.fight.records import Character, Foe
from hearthrule.readers.character_sheet import SCORES
from hearthrule.words import sorts
from hearthrule.words.figures import COUNTER, FIGURES, HINDRANCES, SCENE, Figure
from hearthrule.words.meanings import Meanings, Others
from hearthrule.words.sorts import CHARACTER, FLAG, FOE, FOES, NUMBER, PARTY, TEXT, Sort
from hearthrule.words.steps import parted, with_line_above, with_statement
from hearthrule.words.syntax import Alteration, Choose, Counter, Deed, Function, Line, Member, Term, Text

_GROUPS = {"party": PARTY, "foes": FOES}


@dataclass
class Use:
    sees_table: bool = False
    changes: bool = False
    """Whether it does more than look, so that no two paths through it can share anything."""
    sees_foes: bool = False
    may_change_damage: bool = False
    figures: dict[tuple[str, str], int | None] = field(default_factory=dict)
    """Each figure that is read, by the name that it is read of. A counter has its first value."""
    counters: dict[int, Counter] = field(default_factory=dict)
    """For each field that is a counter, by its identity."""
    tables: list[str] = field(default_factory=list)
    """Those that it names outright, and the same for monsters."""
    monsters: list[str] = field(default_factory=list)
    rolls_tables: bool = False
    meets: bool = False


def _deed_for(statement: str, who: str) -> str:
    """The deed that does just what this change to hit points would, if there is one."""
    hp, one_part = rf"{re.escape(who)}\.hp", r"([\w.]+|\([^()]*\))"
    for pattern, deed in (
        (rf"take\s*(.+?)\s*from\s+{hp}", "hurt {0} by {1}"),
        (rf"add\s*(.+?)\s*to\s+{hp}", "heal {0} by {1}"),
        (rf"{hp}\s*=\s*{hp}\s*-\s*{one_part}", "hurt {0} by {1}"),
        (rf"{hp}\s*=\s*{hp}\s*\+\s*{one_part}", "heal {0} by {1}"),
        (rf"{hp}\s*=\s*0", "hurt {0} by {0}.hp"),
        (rf"{hp}\s*=\s*{re.escape(who)}\.max_hp", "heal {0} by {0}.max_hp"),
        (rf"{re.escape(who)}\.dead\s*=\s*(?:yes|true|1)", "kill {0}"),
    ):
        if found := re.fullmatch(pattern, statement, re.IGNORECASE):
            return deed.format(who, *found.groups())
    return ""


class TableMeanings(Meanings):
    def __init__(self, others: Others, line: Line) -> None:
        super().__init__(others, line)
        self.use = Use()

    def creature(self, term: Term) -> Sort:
        if (sort := self.value(term)) in (PARTY, FOES):
            loop = f"for each one in {self.typed(term)}:"
            each = parted(self.line.replaced(term.span, "one")[0])[1]
            offers = (
                [with_statement(self.line, f"{loop} {each}")]
                if term.span[0] >= len(parted(self.line.text)[0])
                else []
            )
            raise self.error(term, f"That is a whole side. Take them in turn: {loop}", *offers)
        if not sort.is_creature:
            raise self.error(
                term, f"{self.typed(term)} is {sort.words}, and a character or a foe is needed here."
            )
        return sort

    def text(self, term: Term) -> None:
        if not ((sort := self.plain(term)).is_text or sort.is_any):
            raise self.error(term, f"{self.typed(term)} is {sort.words}, and text in quotes is needed here.")

    def _sort(self, term: Term) -> Sort:
        match term:
            case Name(key) if key in _GROUPS and key not in self.names and key not in self.set_at:
                self.use.sees_table = True
                self.use.sees_foes |= key == "foes"
                return _GROUPS[key]
            case Name("who") if "who" not in self.names and "who" not in self.set_at:
                problem = "Nothing is called who. Add given who = a character at the top."
                raise self.error(term, problem, *with_line_above(self.line, "given who = a character"))
            case Name(key) if (
                self.ready is not None and key not in self.ready and self.handed_over(key) is None
            ):
                self.refuse_ownerless(term)
            case Member(owner) if (sort := self.value(owner)).is_creature or sort == PARTY:
                return self._figure(term, sort).sort
            case Function("size", [group]) | Choose([group]) if (sort := self.value(group)) in (PARTY, FOES):
                return NUMBER if isinstance(term, Function) else sorts.member_of(sort)
            case Function("has", [who, condition]):
                self.creature(who)
                self.text(condition)
                return FLAG
            case Function("modifier", [score]):
                self.number(score)
                self.use.sees_table = True
                return NUMBER
            case Function("table", [name]):
                self.text(name)
                self.use.sees_table = self.use.changes = self.use.rolls_tables = True
                self.use.tables += [name.literal] if isinstance(name, Text) and name.literal else []
                return TEXT
        return super()._sort(term)

    def refuse_ownerless(self, name: Name) -> None:
        """A name that no other line gives a value may be a figure or a counter, said without whose it is."""
        if set(self.set_at.get(name.key, ())) - {self.line.number}:
            return
        key = next((score for score in SCORES if score[:3] == name.key), name.key)
        counters = {one.name: one.is_the_partys for one in self._others.counters}
        owners = ["party"] if counters.get(key) else []
        for owner, sort in self.names.items():
            known = (
                FIGURES[Foe]
                if sort == FOE
                else {*FIGURES[Character], *(one for one in counters if not counters[one])}
            )
            if sort.is_creature and owner in (self.ready or ()) and key in known:
                owners.append(owner)
        if owners:
            typed, meant = self.typed(name), [f"{owner}.{key}" for owner in owners]
            # In `torch = torch - 1`, the name that is set is the same figure.
            sets = re.compile(rf"(^\s*|:\s*)(?:{typed})(?=\s*=)")
            offers = [(sets.sub(rf"\g<1>{one}", self.line.replaced(name.span, one)[0]), "") for one in meant]
            at = found.end(1) if (found := sets.search(self.line.text)) else name.span[0]
            raise self.line.error(f"Say whose {typed} this is: {listing(meant, 'or')}.", at, *offers)

    def _figure(self, term: Member, owner: Sort) -> Figure:
        key, is_party = term.name.key, owner == PARTY
        sides = [Character] if owner == CHARACTER else [Foe] if owner == FOE else [Foe, Character]
        known = SCENE if is_party else {name: one for side in sides for name, one in FIGURES[side].items()}
        counters = {
            one.name: one for one in self._others.counters if one.is_the_partys == is_party and owner != FOE
        }
        if key not in known and key not in counters:
            raise self._no_figure(term, [*known, *counters], owner)
        if isinstance(term.owner, Name):
            self.use.figures[term.owner.key, key] = None if key in known else counters[key].start
        if key in known:
            return known[key]
        self.use.counters[id(term)] = counters[key]
        return Figure(NUMBER, lambda *_: None, COUNTER)

    def _no_figure(self, term: Member, known: list[str], owner: Sort) -> LineError:
        key, whom = term.name.key, "the party" if owner == PARTY else "each character"
        close = nearest(key, known, 0.7) or next(
            (name for name in known if len(key) == 3 and name.startswith(key)), None
        )
        offers = [self.line.replaced(term.name.span, close)] if close else []
        declared = f"counter {key} = 0 for {whom}"
        if owner != FOE:
            offers += with_line_above(self.line, declared, "for a new counter")
        hint = (
            f" Did you mean {close}?"
            if close
            else did_you_mean(key, known)
            if owner == FOE
            else f" A line such as {declared} would make it one."
        )
        return self.error(
            term.name, f"{owner.words.capitalize()} has no figure or counter called {key}.{hint}", *offers
        )

    def change(self, change: Alteration) -> None:
        target, self.use.changes = change.target, True
        owner = self.value(target.owner)
        if not (owner.is_creature or owner == PARTY):
            raise self.error(
                target, f"{self.typed(target.owner)} is {owner.words}, which has no figures to change."
            )
        figure, who, key = self._figure(target, owner), self.typed(target.owner), target.name.key
        self.sorts[id(target)] = figure.sort
        if key in ("hp", "dead"):
            deed = _deed_for(parted(self.line.text)[1], who)
            problem = "Hit points change only through hurt, heal and kill, as in hurt who by 2."
            raise self.error(target, problem, *([with_statement(self.line, deed)] if deed else []))
        if not figure.kind:
            raise self.error(target.name, f"{key} follows from other figures, so a rule cannot set it.")
        if change.sign and figure.sort != NUMBER:
            raise self.error(target.name, f"{key} is {figure.sort.words}, so nothing can be added to it.")
        self.text(change.value) if figure.sort.is_text else self.number(change.value)

    def deed(self, deed: Deed) -> None:
        self.use.sees_table = self.use.changes = True
        if deed.who is not None:
            self.creature(deed.who)
        if deed.text is not None:
            self.text(deed.text)
        self.use.meets |= deed.verb == "meet"
        if deed.verb == "meet" and isinstance(deed.text, Text) and deed.text.literal:
            self.use.monsters.append(deed.text.literal)
        names = [name.key for name, _ in deed.effects]
        for name, _ in deed.effects:
            if name.key not in (*HINDRANCES, "helpless") or names.count(name.key) > 1:
                raise self.error(
                    name, f"A condition can have, once each: {listing([*HINDRANCES, 'helpless'])}."
                )
        for term in (deed.amount, deed.time[0] if deed.time else None, *(value for _, value in deed.effects)):
            if term is not None:
                self.number(term)

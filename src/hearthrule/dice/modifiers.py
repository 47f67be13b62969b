"""Reads the suffixes of a pool or group, and refuses those that dice tools disagree on."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from hearthrule.dice.die import kept_window
from hearthrule.dice.scanner import Scanner
from hearthrule.dice.syntax import (
    CLAMPS,
    EXPLOSIONS,
    KEEPS,
    REROLLS,
    Constant,
    Modifier,
    Node,
)
from hearthrule.errors import NotationError

_SPELLINGS = {
    "depth": "depth",
    "min": "min", "max": "max", "mi": "min", "ma": "max",
    "kh": "kh", "kl": "kl", "dh": "dh", "dl": "dl", "ph": "dh", "pl": "dl", "k": "kh", "d": "dl",
    "ro": "ro", "rr": "rr", "r": "r",
    "!!p": "!!p", "!!": "!!", "!p": "!p", "!": "!", "e": "!", "xo": "xo", "x": "x",
    "cs": "cs", "cf": "cf",
}  # fmt: skip
# `dis`, `d6` and `max(...)` after a space are other things, so only these may stand apart.
_SPACED = re.compile(r"\s+(?=(?:k[hl]?|[dp][hl]|r[or]|min?|max?|depth)(?:[0-9]|[<>=]+[0-9])|k[hl]\b)")
# In `!!pl1` and `!!ph1` the p begins a drop.
_WORD = re.compile("(?!dis\\b)(?:" + "|".join(_SPELLINGS).replace("!!p", "!!p(?![lh])") + ")")
MODIFIERS = re.compile(rf"{_WORD.pattern}(?:(?<=!)|(?![^\W\d]))")
"""Text that begins with a modifier, and not with a longer word."""
_WHOLE = re.compile("[0-9]+")
_SIGNED = re.compile("-?[0-9]+")
_FACTOR = re.compile(r"\(|\s+[\w(]|(?!o)[^\W\d]|[0-9]+[.dw]")
_STAGES = (REROLLS, EXPLOSIONS, ("depth",), CLAMPS, KEEPS)


class ModifierReader:
    """Reads every modifier after the dice that begin at `start`."""

    def __init__(
        self,
        scanner: Scanner,
        bracketed: Callable[[], Node],
        start: int,
        size: Node | None,
        top_face: int | None,
    ):
        self._size = size
        self._scanner = scanner
        self._bracketed = bracketed
        self._start = start
        self._top_face = top_face

    def read(self) -> tuple[Modifier, ...]:
        found = []
        while modifier := self._next():
            found.append(modifier)
        if found:
            self._check_stacking(found)
            self._check_order(found)
        return tuple(sorted(found, key=_stage))

    def _next(self) -> Modifier | None:
        scanner = self._scanner
        before = scanner.at
        scanner.take(_SPACED)
        at = scanner.at
        word = scanner.take(_WORD)
        if not word or (word[0] == "x" and self._multiplies(at)):
            scanner.at = before
            return None
        kind = _SPELLINGS[word[0]]
        if word[0] == "!" and scanner.next == "=":
            raise self._explode_or_unequal(at)
        comparison = "="
        argument: Node | None
        if kind in KEEPS:
            argument = self._number(_WHOLE) or (None if word[0] == "d" else Constant(1))
        elif kind in CLAMPS or kind == "depth":
            argument = self._number(_WHOLE)
        else:
            comparison, argument = self._condition(at, kind)
        modifier = Modifier("!" if kind == "x" else kind, comparison, argument, (at, scanner.at))
        self._check_meaning(modifier)
        return modifier

    def _number(self, digits: re.Pattern[str]) -> Node | None:
        if found := self._scanner.take(digits):
            return Constant(int(found[0]))
        return self._bracketed() if self._scanner.next == "(" else None

    def _condition(self, start: int, kind: str) -> tuple[str, Node | None]:
        scanner = self._scanner
        at = scanner.at
        comparison = None if scanner.next == "!" else scanner.take_comparison()
        if comparison is None:
            return "=", self._number(_WHOLE)
        scanner.skip_space()
        number_at = scanner.at
        argument = self._number(_SIGNED)
        if argument is None:
            offer = (scanner.replaced(at, at, " "), "to test the total")
            problem = "A face's number is needed here. A name goes in brackets."
            raise scanner.error(problem, number_at, *([offer] if kind in EXPLOSIONS else []))
        if comparison in ("<", ">") and kind not in ("cs", "cf"):
            raise self._strict(start, at, comparison, argument)
        return comparison, argument

    def _multiplies(self, at: int) -> bool:
        """Books write x for times and Foundry for explode. Only a face of the die can be either."""
        scanner = self._scanner
        if scanner.sees(_FACTOR):
            return True
        digits = scanner.sees(_WHOLE)
        if not digits:
            return False
        if self._top_face is not None and int(digits[0]) > self._top_face:
            return True
        raise scanner.error(
            f"x{digits[0]} multiplies in books, but explodes in Foundry.",
            at,
            (scanner.replaced(at, at + 1, "*"), f"to multiply by {digits[0]}"),
            (scanner.replaced(at, at + 1, "e"), f"to explode on {digits[0]}"),
        )

    def _explode_or_unequal(self, at: int) -> NotationError:
        scanner = self._scanner
        rest = scanner.text[at + 2 :].lstrip()
        return scanner.error(
            "!= against dice could mean exploding, or a total that is not equal.",
            at,
            (scanner.text[:at] + "e" + rest, "to explode on that face"),
            (scanner.text[:at] + " != " + rest, "to test the total"),
        )

    def _strict(self, start: int, at: int, comparison: str, argument: Node) -> NotationError:
        scanner = self._scanner
        words = {scanner.text[start:at]: ""}
        if scanner.folded[start:at] == "r":
            words = {"ro": ", and reroll once", "rr": ", and reroll until it stands"}
        number = scanner.text[at + 1 : scanner.at].strip()
        step = -1 if comparison == "<" else 1
        inside = str(argument.value + step) if isinstance(argument, Constant) else f"({number}{step:+})"
        offers = [
            (scanner.replaced(start, scanner.at, f"{word}{comparison}={face}"), meaning + how)
            for word, how in words.items()
            for face, meaning in ((inside, f"to leave {number} out"), (number, f"to include {number}"))
        ]
        return scanner.error(
            f"Roll20 reads {comparison}{number} as including {number}. Other tools do not.",
            at,
            *offers,
        )

    def _check_meaning(self, modifier: Modifier) -> None:
        scanner = self._scanner
        at, end = modifier.span
        if modifier.kind in ("cs", "cf"):
            dice = scanner.text[self._start : at]
            usual = self._top_face if modifier.kind == "cs" else None
            number = scanner.text[at + 2 : end].lstrip("<>= ") or usual or 1
            counted = f"count({dice} {modifier.comparison} {number})"
            raise scanner.error(
                f"{modifier.kind} counts dice in Foundry, but only highlights them in other tools.",
                at,
                (scanner.replaced(self._start, end, counted), "to count dice"),
                (scanner.replaced(at, end, ""), "for the total"),
            )
        if modifier.kind == "r" and not scanner.next.isalpha():
            face = "" if modifier.argument else "1"
            raise scanner.error(
                "r rerolls once in Foundry, but again and again in Roll20.",
                at,
                (scanner.replaced(at, at + 1, "ro" + face), "to reroll once"),
                (scanner.replaced(at, at + 1, "rr" + face), "to reroll until it stands"),
            )
        if modifier.kind == "r" or (modifier.argument is None and modifier.kind not in EXPLOSIONS):
            offers = [] if scanner.next.isalpha() else [(scanner.replaced(end, end, "1"), "for example")]
            problem = "This is not a dice modifier that I know." if not offers else "A number is needed."
            raise scanner.error(problem, end if offers else at, *offers)

    def _check_stacking(self, found: list[Modifier]) -> None:
        scanner = self._scanner
        for stage in _STAGES:
            same = [modifier for modifier in found if modifier.kind in stage]
            kinds = [modifier.kind for modifier in same]
            if len(same) < 2 or sorted(kinds) in (["dh", "dl"], ["max", "min"]):
                continue
            if stage in (REROLLS, EXPLOSIONS) and len(set(kinds)) == 1:
                continue
            last = same[-1].span
            offers = [(scanner.replaced(*last, ""), f"to do without {scanner.text[slice(*last)].strip()}")]
            if stage == KEEPS and (drops := self._dropped(same)):
                in_turn = self._respelled(found, KEEPS) + f"dh{drops[1]}dl{drops[0]}"
                offers.insert(
                    0, (self._with(found, in_turn), "to apply each to the dice that the last one left")
                )
            problem = "Dice tools disagree on how these modifiers stack."
            raise scanner.error(problem, same[1].span[0], *offers)

    def _check_order(self, found: list[Modifier]) -> None:
        scanner = self._scanner
        kinds = {modifier.kind for modifier in found}
        if "depth" in kinds and not kinds & set(EXPLOSIONS) - {"xo"}:
            raise scanner.error("depth limits an explosion, as in 3d6!depth5.", found[0].span[0])
        keeps = [modifier for modifier in found if modifier.kind in KEEPS]
        extra_dice = bool(keeps and kinds & {"!", "!p", "xo"})
        in_order = self._with(found, self._respelled(found, compound=extra_dice))
        for before, after in pairwise(found):
            # A floor or cap leaves the dice in their order, so it may follow a keep.
            commute = before.kind in KEEPS and after.kind in CLAMPS
            if _stage(before) <= _stage(after) or commute:
                continue
            offers = [(in_order, "to reroll, explode, floor or cap, and keep, in that order")]
            problem = "Dice tools apply these modifiers in different orders."
            no_keep = self._respelled(found, KEEPS)
            written = "".join(scanner.folded[slice(*one.span)] for one in found if one not in keeps)
            if found[0] in keeps and self._dropped(keeps) == (0, 0) and written == no_keep:
                offers.insert(
                    0, (self._with(found, no_keep), "for the order written, where the keep drops nothing")
                )
            else:
                problem += " The order written cannot be spelled here, so the offer may be a different roll."
            raise scanner.error(problem, after.span[0], *offers)
        if extra_dice:
            raise scanner.error(
                "Dice tools disagree on whether a keep sees the extra dice of an explosion. "
                "Keeping among them as separate dice cannot be spelled here.",
                found[1].span[0],
                (in_order, "to add each explosion to its die, then keep"),
            )

    def _dropped(self, keeps: list[Modifier]) -> tuple[int, int] | None:
        """How many low and high dice these keeps drop in turn, if all the numbers are written out."""
        numbers = [keep.argument.value for keep in keeps if isinstance(keep.argument, Constant)]
        if not isinstance(self._size, Constant) or len(numbers) < len(keeps) or min(numbers) < 0:
            return None
        size = int(self._size.value)
        start, stop = kept_window(
            size, tuple(zip([keep.kind for keep in keeps], map(int, numbers), strict=True))
        )
        return start, size - stop

    def _respelled(self, found: list[Modifier], without: Sequence[str] = (), compound: bool = False) -> str:
        """The modifiers in the order that they apply."""
        spelling = ""
        for modifier in sorted(found, key=_stage):
            written = self._scanner.folded[slice(*modifier.span)]
            if compound and modifier.kind in EXPLOSIONS:
                mark = "!!p" if modifier.kind == "!p" else "!!"
                written = mark + written.lstrip("!pexo") + ("depth1" if modifier.kind == "xo" else "")
            if modifier.kind not in without:
                spelling += written
        return spelling

    def _with(self, found: list[Modifier], spelling: str) -> str:
        return self._scanner.replaced(found[0].span[0], found[-1].span[1], spelling)


def _stage(modifier: Modifier) -> int:
    return next(index for index, kinds in enumerate(_STAGES) if modifier.kind in kinds)

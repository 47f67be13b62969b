"""Reads the terms of an expression that hold dice: pools and groups."""

import re
from collections.abc import Callable, Sequence

from hearthrule.dice.die import kept_window, resolve
from hearthrule.dice.modifiers import ModifierReader
from hearthrule.dice.scanner import Scanner
from hearthrule.dice.syntax import (
    KEEPS,
    MAX_SIDES,
    Constant,
    Group,
    Modifier,
    Node,
    Number,
    Pool,
    arguments_of,
    unlabelled,
)

DIE_LETTER = re.compile(r"\s*[dw]\s*(?=[0-9%({\[]|f(?:\b|[kdrm][hlori0-9]|x[0-9]))")
_DIGITS = re.compile("[0-9]+")
_FACES = re.compile(r"\s*([-+]?[0-9]{1,18})(?:\s*\.\.\s*([-+]?[0-9]{1,18}))?")


def literal_numbers(node: Pool | Group) -> list[Number] | None:
    """The numbers that shape the node, if all are written out."""
    parts = arguments_of(node)
    numbers = [part.value for part in parts if isinstance(part, Constant)]
    return numbers if len(numbers) == len(parts) else None


class TermReader:
    def __init__(self, scanner: Scanner, bracketed: Callable[[], Node], edges: dict[int, str]):
        self._scanner = scanner
        self._bracketed = bracketed
        self._edges = edges
        self._last_start = -1
        self.sizes: list[tuple[Node, int]] = []
        """The number of dice in each pool where that is not itself rolled, and where the pool starts."""
        self.lone_d20s: list[int] = []
        """Where each plain d20 starts that `adv` or `dis` could refer to."""

    def pool(self, size: Node, start: int) -> Pool:
        """Read on from just after the `d`."""
        scanner = self._scanner
        if self._last_start < start:
            self.sizes.append((size, start))
        self._last_start = start
        sides, faces, name = self._die(start)
        top_face = faces[-1] if faces else int(sides.value) if isinstance(sides, Constant) else None
        modifiers = ModifierReader(scanner, self._bracketed, start, size, top_face).read()
        keeps = [modifier for modifier in modifiers if modifier.kind in KEEPS]
        extra_dice = any(modifier.kind in ("!", "!p", "xo") for modifier in modifiers)
        if size == Constant(1) and sides == Constant(20) and not keeps and not extra_dice:
            self.lone_d20s.append(start)
            if start in self._edges:
                size = Constant(2)
                modifiers += (Modifier(self._edges[start], "=", Constant(1), (start, start)),)
        pool = Pool(size, sides, faces, name, modifiers, (start, scanner.at))
        if numbers := literal_numbers(pool):
            handful = resolve(scanner.text, pool, numbers)
            low, high = kept_window(handful.size, handful.keep)
            if keeps and low == high:
                self._refuse_missing_plus(keeps[0], start)
        return pool

    def group(self, items: Sequence[Node], start: int, mixed: bool = False) -> Group:
        """Read on from just after the closing bracket."""
        scanner = self._scanner
        end = scanner.at
        size = None if mixed else Constant(len(items))
        modifiers = ModifierReader(scanner, self._bracketed, start, size, top_face=0).read()
        for modifier in modifiers:
            if modifier.kind not in KEEPS:
                problem = "A group can only keep or drop. Put this on the dice inside it."
                raise scanner.error(problem, modifier.span[0])
        if mixed:
            self._check_mixable(items, start)
        elif modifiers and len(items) == 1:
            loose = scanner.text[start + 1 : end - 1].replace("+", ",")
            raise scanner.error(
                "Dice tools disagree on whether this keeps single dice or one total.",
                end,
                (scanner.replaced(start, end, f"pool({loose})"), "to keep among the single dice"),
            )
        return Group(tuple(items), mixed, modifiers, (start, scanner.at))

    def _die(self, start: int) -> tuple[Node | None, Sequence[int], str]:
        scanner = self._scanner
        mark = scanner.next
        if mark == "(":
            return self._bracketed(), (), ""
        if digits := scanner.take(_DIGITS):
            if digits[0] in ("66", "666"):
                self._refuse_digit_dice(start, digits)
            percentile = digits[0] == "00"
            return (None, range(1, 101), "d%") if percentile else (Constant(int(digits[0])), (), "")
        scanner.at += 1
        if mark == "%":
            return None, range(1, 101), "d%"
        if mark == "f":
            return None, range(-1, 2), "dF"
        opening = scanner.at
        faces = self._custom_faces()
        scanner.close("}" if mark == "{" else "]")
        return None, faces, "d{" + scanner.folded[opening : scanner.at - 1].replace(" ", "") + "}"

    def _custom_faces(self) -> tuple[int, ...]:
        scanner = self._scanner
        faces: list[int] = []
        while not faces or scanner.take_mark(","):
            found = scanner.take(_FACES)
            if not found or int(found[2] or found[1]) < int(found[1]):
                problem = "Faces are whole numbers or rising ranges, as in d{0,0,1,2} or d{2..5}."
                raise scanner.error(problem, found.start() if found else scanner.at)
            first, last = int(found[1]), int(found[2] or found[1])
            if len(faces) + last - first >= MAX_SIDES:
                raise scanner.error(f"That is past the limit of {MAX_SIDES:,} sides.", found.start())
            faces += range(first, last + 1)
        return tuple(sorted(faces))

    def _refuse_digit_dice(self, start: int, digits: re.Match[str]) -> None:
        scanner = self._scanner
        spelled = "d6*10+d6" if digits[0] == "66" else "d6*100+d6*10+d6"
        offers = [(scanner.replaced(*digits.span(), f"({digits[0]})"), f"for {digits[0]} sides")]
        if scanner.folded[start : digits.start()].strip("dw ") in ("", "1"):
            alone = not scanner.replaced(start, digits.end(), "")
            spelled = spelled if alone else f"({spelled})"
            offers.insert(0, (scanner.replaced(start, digits.end(), spelled), "for a d6 to each digit"))
        problem = f"d{digits[0]} is a d6 for each digit in books, but {digits[0]} sides in dice tools."
        raise scanner.error(problem, start, *offers)

    def _refuse_missing_plus(self, keep: Modifier, start: int) -> None:
        """`1d20d6` would drop every die. It is far more likely a slip for `1d20+d6`."""
        at = keep.span[0]
        if re.match("d[0-9]", self._scanner.folded[at:]):
            scanner = self._scanner
            raise scanner.error(
                "This drops every die.",
                at,
                (scanner.replaced(at, at, "+"), "to add another die"),
                (scanner.replaced(start, at, f"({scanner.text[start:at]})"), "to roll the number of dice"),
            )

    def _check_mixable(self, items: Sequence[Node], start: int) -> None:
        for item in map(unlabelled, items):
            if not isinstance(item, Pool):
                problem = "pool(...) takes only dice, as in pool(4d6, 3d8)kh3."
                raise self._scanner.error(problem, start)
            for modifier in item.modifiers:
                if modifier.kind in (*KEEPS, "!", "!p", "xo"):
                    problem = "Inside pool(...), dice explode only with !! and keeps go after the bracket."
                    raise self._scanner.error(problem, modifier.span[0])

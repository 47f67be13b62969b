"""The errors that a user can cause, and help in wording them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple


class Remedy(NamedTuple):
    """What would settle an error. The command line words it as an option, and the page as a control."""

    purpose: str
    """How the sentence starts, as in `To replace them`."""
    control: str = ""
    """The name of both the option and the form's field: `ac_scale` is `--ac-scale`."""
    values: tuple[str, ...] = ()
    """What it may be set to. A flag has none."""
    command: str = ""
    """A command to run instead, such as `rules`. The page leaves such a remedy out."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message says why, and names no option or control.

    `parameter` is the name of the value at fault, and the page puts the message beside that field.
    A look-up cannot know which parameter it serves, so it gives the `value` that it did not find.

        InputError("The party already has Ann.", remedy=Remedy("To replace her", "replace"))
            command line: The party already has Ann. To replace her, add --replace.
            page:         The party already has Ann. To replace her, tick "Replace".
        InputError("AC 9 could be either.", remedy=Remedy("To say which", "scale", ("up", "down")))
            command line: AC 9 could be either. To say which, add --scale up or --scale down.
            page:         AC 9 could be either. To say which, set "Scale".
        InputError("There is no weapon 'spork'.", parameter="weapon")

    The wording is done by `cli.remedies.advice` and `web.forms.Form.advice`. A form that has no
    such control leaves the remedy out.
    """

    def __init__(self, *args: object, parameter: str = "", value: str = "", remedy: Remedy | None = None):
        super().__init__(*args)
        self.parameter = parameter
        self.value = value
        self.remedy = remedy

    def reworded(self, message: str) -> "InputError":
        return InputError(message, parameter=self.parameter, value=self.value, remedy=self.remedy)

    def explained(self, advice: Callable[[Remedy], str]) -> str:
        """The message, and then the remedy in a front end's own words."""
        gap = "\n" if "\n" in str(self) else " "
        return f"{self}{gap}{advice(self.remedy) if self.remedy else ''}".rstrip()


class ManyErrors(InputError):
    """All that is wrong with one thing, so that it can be mended in one go."""

    _MOST_LISTED = 100

    def __init__(self, heading: str, errors: Sequence[InputError]):
        super().__init__(heading, errors)
        self.heading = heading
        self.errors = errors

    def explained(self, advice: Callable[[Remedy], str]) -> str:
        lines = [error.explained(advice) for error in self.errors[: self._MOST_LISTED]]
        if len(self.errors) > len(lines):
            lines.append(f"And {len(self.errors) - len(lines):,} more.")
        return "\n- ".join([self.heading, *lines])

    def __str__(self) -> str:
        return self.explained(lambda _: "")


class NotationError(InputError):
    """A dice expression is malformed, ambiguous or impossible."""

    def __init__(self, text: str, at: int, problem: str, offers: tuple[tuple[str, str], ...] = ()):
        super().__init__(text, at, problem, offers, value=text)
        self.text = text
        self.at = at
        self.problem = problem
        self.offers = offers
        """Whole expressions that would work, each with what it means."""

    def __str__(self) -> str:
        start = max(0, self.at - 50)
        before = ("..." if start else "") + self.text[start : self.at]
        after = shorten(self.text[self.at :], 30)
        shown = "".join(c if c.isprintable() else " " for c in before + after)
        lines = [self.problem, f"  {shown}", f"  {' ' * len(before)}^"]
        if self.offers:
            width = max(len(spelling) for spelling, _ in self.offers)
            lines.append("Try:")
            lines += [
                f"  {text:<{width}}   {meaning}".rstrip().replace("\n", "\n  ") or "  (nothing)"
                for text, meaning in self.offers
            ]
        return "\n".join(lines)


class FaceError(InputError):
    """The faces entered do not fit the dice that were called for."""


class RuleError(InputError):
    """A rule is at fault: it fails, never ends, or is not a function of its dice."""

    line = 0
    """Where, if that is known."""


class LineError(RuleError):
    """A rule in words is at fault, at one spot of one line."""

    is_of_spelling = False
    """Whether the line could not be read at all."""

    def __init__(
        self,
        origin: str,
        line: int,
        text: str,
        at: int,
        problem: str,
        offers: tuple[tuple[str, str], ...] = (),
    ):
        super().__init__(origin, line, text, at, problem, offers)
        self.origin = origin
        self.line = line
        self.text = text
        self.at = at
        self.problem = problem
        self.offers = offers
        """What could stand in the line's place, without its indent, each with what it means."""

    def __str__(self) -> str:
        words = self.text.lstrip()
        spot = NotationError(words, max(0, self.at - len(self.text) + len(words)), self.problem, self.offers)
        return f"{f'{self.origin}, line' if self.origin else 'Line'} {self.line}: {spot}"


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Say where in a file, or in which entry, any error arose."""
    try:
        yield
    except InputError as error:
        raise error.reworded(f"{place}: {error}") from None


@contextmanager
def concerning(parameter: str) -> Iterator[None]:
    """Lay any error that names no parameter at this one's door."""
    try:
        yield
    except InputError as error:
        error.parameter = error.parameter or parameter
        raise


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def clip_name(name: str) -> str:
    """Both ends are kept, since names such as `Bartholomew the Elder` may differ only at the last."""
    return name if len(name) <= 16 else f"{name[:7].rstrip()}\u2026{name[-7:].lstrip()}"


def quote(value: object) -> str:
    """A user's value, cut to fit in a message."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number that large"
    return shorten(repr(value))


def listing(words: Iterable[object], last: str = "and") -> str:
    *most, final = [str(word) for word in words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    close = get_close_matches(word[:100].casefold(), folded, n=1, cutoff=likeness)
    return folded[close[0]] if close else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest name or lists them all."""
    names = list(known)
    if close := nearest(word, names):
        return f" Did you mean {close}?"
    return f" Choose from {shorten(listing(names, 'or'), 400)}." if names else ""

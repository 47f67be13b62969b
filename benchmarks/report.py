"""A section's rows, and whether each met its goal."""

from collections.abc import Sequence


class Report:
    def __init__(self, *headings: str) -> None:
        self.lines: list[str] = []
        self.misses = 0
        self._say([*headings, "Met"])
        self._say(["---"] * (len(headings) + 1))

    def row(self, cells: Sequence[str], met: bool | None) -> None:
        """A row with no goal has `None` for `met`."""
        self.misses += met is False
        self._say([*cells, {True: "yes", False: "**no**", None: ""}[met]])

    def _say(self, cells: Sequence[str]) -> None:
        self.lines.append(f"| {' | '.join(cells)} |")
        print(self.lines[-1], flush=True)


def figure(number: float) -> str:
    return (
        f"{number:,.0f}"
        if number >= 100
        else f"{number:.1f}"
        if number >= 10
        else f"{number:.2g}"
        if number < 1
        else f"{number:.1f}"
    )

"""The fields of one random table. A field that is left alone keeps its value exactly."""

from hearthrule.engine.rule.table import Table
from hearthrule.errors import InputError, concerning
from hearthrule.readers.tables.dice import plain_dice, settled_dice
from hearthrule.readers.tables.lists import read_rows
from hearthrule.views.table_report import problems
from hearthrule.web.forms import Form, FormField, Typed
from hearthrule.web.transfers import is_untouched


class TableForm(Form):
    def __init__(self, old: Table[str], prefix: str = "") -> None:
        rows = "\n".join(f"{span}: {text}" for span, text in old.entries)
        super().__init__(
            [
                FormField(prefix + "name", "Name", value=old.name),
                FormField(prefix + "dice", "Dice", value=old.dice, blank="from the rows"),
                FormField(prefix + "rows", "Rows", "area", rows, about="One to a line, such as 1-2: Rain"),
                FormField(prefix + "notes", "Notes, shown with each roll", "area", "\n".join(old.notes)),
                FormField(
                    prefix + "together", "Overlapping rows all apply", "flag", "yes" if old.together else "no"
                ),
                FormField(
                    prefix + "aliases", "Other names that links may use", "area", "\n".join(old.aliases)
                ),
            ]
        )
        self._shown_first = [one.value for one in self]
        self.table = old
        """As it was last read without an error."""

    @property
    def problems(self) -> list[str]:
        return problems(self.table) if self.table.entries and not self.has_errors else []

    def read(self, typed: Typed) -> None:
        """Take what was typed. What will not do gets its error."""
        name, dice, rows, notes, together, aliases = self.fill(typed)
        kept = {
            one.name for one, first in zip(self, self._shown_first, strict=True) if is_untouched(one, first)
        }
        old = self.table
        try:
            with concerning(rows.name):
                entries = old.entries if rows.name in kept and old.entries else read_rows(rows.value)
            with concerning(dice.name):
                spans = [span for span, _ in entries]
                rolled = old.dice if dice.name in kept and old.dice else plain_dice(dice.value)
                is_settled = dice.name in kept and (old.dice or rows.name in kept)
                rolled = rolled if is_settled else settled_dice(rolled, spans)[0]
        except InputError as error:
            self.blame(error)
            return
        self.table = Table(
            old.name if name.name in kept else " ".join(name.value.split()),
            entries,
            rolled,
            together=together.value == "yes",
            notes=old.notes if notes.name in kept else filter(None, map(str.strip, notes.value.split("\n"))),
            aliases=filter(None, map(str.strip, aliases.value.split("\n"))),
        )

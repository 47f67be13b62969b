"""What Use at my table offers: the house rules on the workbench that differ from those in play."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hearthrule.campaign.house_rules import in_play
from hearthrule.campaign.play import Play
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.engine.rule.rules import Rule
from hearthrule.rulebook.table_figures import is_figure
from hearthrule.web.forms import FormField


class OfferedAction(NamedTuple):
    name: str
    value: str
    words: str
    is_ticked: bool
    """Not if it is only what the workbench started with."""


def offers(
    rule: Rule, settings: Sequence[FormField], found: Mapping[str, str], play: Play
) -> tuple[list[OfferedAction], list[str]]:
    """The offers, and the circumstances that were changed, which are not. `found` is what Make it found."""
    made, circumstances = [], []
    for one in settings:
        item = one.setting
        text = found.get(item.name, one.value.strip())
        is_varied = one.widget == "hidden" and item.name not in found
        if is_varied or not (text or (getattr(item.kind, "is_optional", False) and not item.follows)):
            continue
        value = item.read(text)
        usual = item.default if is_figure(item.name) else rule.setting(item.name, play.saved_house)
        if not (is_figure(item.name) or item in rule.house_rules):
            if value != usual and (item.name in found or usual not in (REQUIRED, None)):
                circumstances.append(item.name.replace("_", " "))
            continue
        now = usual if is_figure(item.name) else in_play(rule, item, play.house)
        if value != now:
            words = f"{one.label}: {spoken(value)}" + ("" if now is REQUIRED else f", not {spoken(now)}")
            made.append(OfferedAction(item.name, text, words, value != usual or item.name in found))
    return made, circumstances

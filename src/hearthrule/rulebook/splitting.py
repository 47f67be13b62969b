"""Advice on splitting up, for either side of a pursuit."""

import math
import operator
from fractions import Fraction
from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, Needs
from hearthrule.engine.rule.rules import as_rule, rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError
from hearthrule.rulebook import divisions
from hearthrule.rulebook.divisions import Sizes, Stakes
from hearthrule.rulebook.running import Forest, Pace, Party, evade, split_evade

_MOST_WORK = 40_000_000


class Split(Record, frozen=True):
    groups: Sizes
    bands: Sizes
    all_escape: Fraction
    caught: Fraction
    """The mean number caught."""
    outnumbered: Fraction
    """Pursuers for each person caught, over all the meetings that can happen."""

    def __str__(self) -> str:
        groups, bands = (" + ".join(map(str, sizes)) for sizes in (self.groups, self.bands))
        met = f", facing {float(self.outnumbered):.1f} to 1" if self.caught else ""
        return (
            f"{groups} chased by {bands}: all escape {float(self.all_escape * 100):.4g}%, "
            f"{float(self.caught):.2f} caught on average{met}"
        )


class Advice(Record, frozen=True):
    splits: tuple[Split, ...]
    together: Split
    """For comparison: neither side divides."""

    @property
    def all_escape(self) -> Fraction:
        return self.splits[0].all_escape

    @property
    def caught(self) -> Fraction:
        return self.splits[0].caught

    def __str__(self) -> str:
        ranked = [f"{place}. {split}" for place, split in enumerate(self.splits, 1)]
        return "\n".join([*ranked, f"If nobody splits, {self.together}"])


@rule
def best_split(
    dice: Dice,
    party: Annotated[int, About("How many are fleeing", 1, 100)],
    pursuers: Annotated[int, About("How many are chasing", 1, 200)],
    advise: Annotated[Literal["party", "pursuers"], "Whose advice it is"] = "party",
    pursuit: Annotated[
        Literal["proportion", "most-harm", "one-trail"], "How the party expects the pursuers to divide"
    ] = "proportion",
    aim: Annotated[
        Literal["all-escape", "caught", "overpowered"],
        "What counts: that all escape, the number caught, or those caught by at least their own number",
    ] = "all-escape",
    groups: Annotated[
        tuple[Party, ...],
        About("For the pursuers' advice: how the party has split", 0, 100),
        Needs("advise", "pursuers"),
    ] = (),
    hold_back: Annotated[bool, "Whether pursuers who choose their bands may leave some behind"] = True,
    forest: Forest = False,
    speed: Pace = "even",
    max_groups: Annotated[int, About("The most groups that the party will make", 1, 100)] = 100,
    top: Annotated[int, About("How many splits to list", 1, 20)] = 5,
) -> Advice:
    """Ranks the ways to split up, for the party or for its pursuers.

    Small groups hide better and small bands hunt better, but whoever splits has fewer hands in the
    fight. Each split shows the chance that all escape, the mean number caught, and the odds that
    the caught then face.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments

    Ours: The post poses the choice and gives no model. In ours the party divides first, one band
    follows each group, and each group rolls to evade. Pursuers divide in proportion to the groups,
    or to do the most harm, or all follow the one trail that hurts most.

    Ours: Pursuers are advised against the groups given, or else against the party's own best split.

    Example: --party 6 --pursuers 12 --top 3
    """
    if groups and (advise != "pursuers" or sum(groups) != party):
        raise InputError(
            f"groups is for the pursuers' advice, and must add up to the party's {party}.", parameter="groups"
        )
    if not groups:
        _refuse_a_long_search(party, pursuers, min(party, max_groups), pursuit)
    escapes = {
        group: [Fraction(1)]
        + [
            dice.odds(evade, party=group, pursuers=band, forest=forest, speed=speed).of("escaped")[True]
            for band in range(1, pursuers + 1)
        ]
        for group in ({*groups, party} if groups else range(1, party + 1))
    }
    stakes, scale = _stakes(escapes, aim)

    def judged(groups: Sizes, bands: Sizes) -> Split:
        caught = dice.odds(split_evade, groups=groups, bands=bands, forest=forest, speed=speed).of("caught")
        met = sum((1 - escapes[group][band]) * band for group, band in zip(groups, bands, strict=True))
        mean = Fraction(caught.mean)
        return Split(groups, bands, caught[0], mean, met / mean if mean else Fraction(0))

    def reply(split: Sizes) -> Sizes:
        if pursuit == "most-harm":
            return divisions.best_replies(split, pursuers, hold_back, stakes, top=1)[0]
        if pursuit == "one-trail":
            return divisions.one_trail(split, pursuers, stakes)
        return divisions.in_proportion(split, pursuers)

    def party_ranking() -> list[Sizes]:
        splits = list(divisions.partitions(party, max_groups))
        if pursuit == "most-harm":
            worths = divisions.worst_cases(splits, pursuers, hold_back, stakes)
        else:
            worths = [stakes.of(split, reply(split)) for split in splits]
        # A product has one factor of the scale for each group. Of equals, fewer and more even groups win.
        keys = [
            (-worth * scale ** (party - len(split)), len(split), split[::-1])
            for worth, split in zip(worths, splits, strict=True)
        ]
        return [split for _, _, split in sorted(keys)[:top]]

    if advise == "party":
        dice.note(f"Advice for the party, if the pursuers {MODELS[pursuit]}. Ranked by {_AIMS[aim]}.")
        ranked = [judged(split, reply(split)) for split in party_ranking()]
    else:
        fleeing = groups or party_ranking()[0]
        known = "has split as given" if groups else f"splits as is best when they {MODELS[pursuit]}"
        dice.note(f"Advice for the pursuers, if the party {known}. Ranked by {_AIMS[aim]}.")
        ranked = [
            judged(fleeing, bands)
            for bands in divisions.best_replies(fleeing, pursuers, hold_back, stakes, top)
        ]
    return Advice(tuple(ranked), judged((party,), (pursuers,)))


as_rule(best_split).only_advises = True


MODELS = {
    "proportion": "divide in proportion",
    "most-harm": "divide to do the most harm",
    "one-trail": "all follow one trail",
}
_AIMS = {
    "all-escape": "the chance that all escape",
    "caught": "the mean number caught",
    "overpowered": "the mean number caught by at least their own number",
}


def _stakes(escapes: dict[int, list[Fraction]], aim: str) -> tuple[Stakes, int]:
    """What each meeting is worth to the party, and the scale that each group multiplies worth by."""
    scale = math.lcm(*{chance.denominator for row in escapes.values() for chance in row})
    shares = {
        group: [chance.numerator * scale // chance.denominator for chance in row]
        for group, row in escapes.items()
    }
    if aim == "all-escape":
        return Stakes(shares, operator.mul, 1), scale
    safety = {
        group: [
            group * (scale if aim == "overpowered" and band < group else share)
            for band, share in enumerate(row)
        ]
        for group, row in shares.items()
    }
    return Stakes(safety, operator.add, 0), 1


def _refuse_a_long_search(party: int, pursuers: int, most: int, pursuit: str) -> None:
    each = 400 + (pursuers**2 if pursuit == "most-harm" else 0)
    affordable = max(
        size for size in range(1, most + 1) if divisions.count_partitions(party, size) * each <= _MOST_WORK
    )
    if affordable < most:
        raise InputError(
            f"{party} can split in {divisions.count_partitions(party, most):,} ways, which is past the limit "
            f"of a quick search. Set max_groups to {affordable} or less.",
            parameter="max_groups",
        )

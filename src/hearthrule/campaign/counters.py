"""The figures that a group's own rules keep."""

from hearthrule.engine.rule.house import House
from hearthrule.fight.records import Character, World


def counters_of(house: House, holder: Character | World) -> dict[str, int]:
    """Those that a rule which is on keeps or uses. Other values stay in the record, for if they come back."""
    return {
        name: holder.counters.get(name, start)
        for (is_the_partys, name), start in house.own.counters.items()
        if is_the_partys == isinstance(holder, World)
    }


def start_counters(house: House, *holders: Character | World) -> None:
    for holder in holders:
        holder.counters = holder.counters | counters_of(house, holder)

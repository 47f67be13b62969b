"""Rules written as a user would write them."""

from hearthrule import Dice, rule


@rule
def plain_duel(dice: Dice, hp: int) -> bool:
    a = b = hp
    while a > 0 and b > 0:
        if dice.check("d20+6", 16):
            b -= dice.roll("1d8+3")
        if b > 0 and dice.check("d20+4", 15):
            a -= dice.roll("2d6+1")
    return a > 0


@rule
def duel_with_repeat(dice: Dice, hp: int) -> bool:
    def one_round(dice: Dice, state: tuple[int, int]) -> tuple[int, int]:
        a, b = state
        if dice.check("d20+6", 16):
            b -= dice.roll("1d8+3")
        if b > 0 and dice.check("d20+4", 15):
            a -= dice.roll("2d6+1")
        return a, b

    return dice.repeat(one_round, (hp, hp), until=lambda state: min(state) <= 0)[0] > 0


def hits_needed(dice: Dice, hp: int, damage: str) -> int:
    hits = 0
    while hp > 0:
        hp -= dice.roll(damage)
        hits += 1
    return hits


@rule
def factored_duel(dice: Dice, hp: int) -> bool:
    a_needs, b_needs = hits_needed(dice, hp, "1d8+3"), hits_needed(dice, hp, "2d6+1")
    while True:
        a_needs -= dice.check("d20+6", 16)
        if not a_needs:
            return True
        b_needs -= dice.check("d20+4", 15)
        if not b_needs:
            return False

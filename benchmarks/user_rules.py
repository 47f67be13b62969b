"""Rules written as a user would write them."""

from hearthrule import Dice, rule


@rule
def plain_duel(dice: Dice, hp: int) -> bool:
    def one_round(dice: Dice, state: tuple[int, int]) -> tuple[int, int]:
        a, b = state
        if dice.check("d20+6", 16):
            b -= dice.roll("1d8+3")
        if b > 0 and dice.check("d20+4", 15):
            a -= dice.roll("2d6+1")
        return a, b

    return dice.repeat(one_round, (hp, hp), until=lambda state: min(state) <= 0)[0] > 0


@rule
def hits_needed(dice: Dice, hp: int, damage: str) -> int:
    return dice.repeat_and_count(
        lambda dice, left: max(0, left - dice.roll(damage)), hp, lambda left: not left
    )[1]


@rule
def factored_duel(dice: Dice, hp: int) -> bool:
    def needs(dice: Dice) -> tuple[int, int]:
        return hits_needed(dice, hp, "1d8+3"), hits_needed(dice, hp, "2d6+1")

    def one_round(dice: Dice, state: tuple[int, int]) -> tuple[int, int]:
        a = state[0] - dice.check("d20+6", 16)
        return a, state[1] - (a > 0 and dice.check("d20+4", 15))

    return dice.repeat(one_round, needs, until=lambda state: 0 in state)[0] == 0


@rule
def plain_attack(dice: Dice, bonus: int, ac: int) -> bool:
    """The shipped attack's usual variant, with no word to the engine that only `ac - bonus` matters."""
    shown = dice.band("d20", [2, min(20, max(2, ac - bonus)), 20])
    if shown or 1 + bonus < ac:
        return shown >= 2
    return dice.check("d20", min(20, max(2, ac - bonus + 10)))

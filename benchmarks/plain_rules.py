"""Rules as a person first writes them: roll, if, for and while."""

from hearthrule import Dice, rule


@rule
def brawl(dice: Dice, hp: int = 30) -> str:
    hero = ogre = hp
    while True:
        if dice.roll("d20") + 6 >= 16:
            ogre -= dice.roll("1d8+3")
        if ogre <= 0:
            return "hero"
        if dice.roll("d20") + 4 >= 15:
            hero -= dice.roll("2d6+1")
        if hero <= 0:
            return "ogre"


@rule
def volley(dice: Dice, attacks: int = 20) -> int:
    damage = 0
    for _ in range(attacks):
        die = dice.roll("d20")
        if die == 20:
            damage += dice.roll("4d6+4")
        elif die > 1 and die + 7 >= 16:
            damage += dice.roll("2d6+4")
    return damage


@rule
def challenge(dice: Dice, need: int = 8) -> bool:
    wins = losses = 0
    while wins < need and losses < 3:
        if dice.roll("d20") + 5 >= 13:
            wins += 1
        else:
            losses += 1
    return wins == need


def wounds(dice: Dice) -> bool:
    return dice.roll("d6") >= 3 and dice.roll("d6") >= 4 and dice.roll("d6") < 5


@rule
def shooting(dice: Dice, shots: int = 60) -> int:
    total = 0
    for _ in range(shots):
        if wounds(dice):
            total += dice.roll("d3")
    return total


@rule
def modifiers(dice: Dice) -> int:
    return sum((dice.roll("4d6kh3") - 10) // 2 for _ in range(6))


@rule
def armies(dice: Dice, attackers: int = 12, defenders: int = 12) -> bool:
    while attackers and defenders:
        ours = sorted((dice.roll("d6") for _ in range(min(3, attackers))), reverse=True)
        theirs = sorted((dice.roll("d6") for _ in range(min(2, defenders))), reverse=True)
        for mine, yours in zip(ours, theirs):  # noqa: B905
            if mine > yours:
                defenders -= 1
            else:
                attackers -= 1
    return attackers > 0


@rule
def three_goblins(dice: Dice, hp: int = 12) -> bool:
    goblins = [4, 5, 6]
    while goblins and hp > 0:
        if dice.roll("d20") >= 9:
            goblins[0] -= dice.roll("d8")
            if goblins[0] <= 0:
                goblins.pop(0)
        for _ in goblins:
            if dice.roll("d20") >= 16:
                hp -= dice.roll("d6")
    return hp > 0


@rule
def glitches(dice: Dice, size: int = 12, threshold: int = 4) -> str:
    """Shadowrun: fives and sixes are hits, and more than half the pool on ones is a glitch."""
    rolls = [dice.roll("d6") for _ in range(size)]
    hits = len([die for die in rolls if die >= 5])
    if rolls.count(1) > size / 2:
        return "glitch" if hits else "critical glitch"
    return "success" if hits >= threshold else "failure"


@rule
def action_roll(dice: Dice, size: int = 4) -> str:
    """Blades in the Dark: the best die counts, and two sixes are a critical."""
    rolls = dice.pool(f"{size}d6")
    if rolls.count(6) >= 2:
        return "critical"
    if max(rolls) == 6:
        return "success"
    if max(rolls) >= 4:
        return "partial"
    return "failure"


@rule
def death_saves(dice: Dice) -> str:
    """Fifth edition: three successes or three failures. A 1 is two failures, and a 20 wakes you."""
    successes = 0
    failures = 0
    while True:
        die = dice.roll("d20")
        if die == 20:
            return "awake"
        if die == 1:
            failures += 2
        elif die < 10:
            failures += 1
        else:
            successes += 1
        if failures >= 3:
            return "dead"
        if successes >= 3:
            return "stable"


@rule
def craps(dice: Dice) -> bool:
    """The pass line."""
    point = dice.roll("2d6")
    if point in (7, 11):
        return True
    if point in (2, 3, 12):
        return False
    while True:
        total = dice.roll("2d6")
        if total == point:
            return True
        if total == 7:
            return False


@rule
def pushed_contest(dice: Dice, ours: int = 7, theirs: int = 5) -> tuple[bool, int]:
    """Year Zero: roll more sixes than the foe. If you fail, reroll all but sixes and ones, and ones then hurt."""
    to_beat = dice.pool(f"{theirs}d6").count(6)
    rolls = list(dice.pool(f"{ours}d6"))
    harm = 0
    if rolls.count(6) <= to_beat:
        rolls = [die if die in (1, 6) else dice.roll("d6") for die in rolls]
        harm = rolls.count(1)
    return rolls.count(6) > to_beat, harm


@rule
def squad_fire(dice: Dice, attacks: int = 20, models: int = 5, health: int = 3) -> int:
    """Warhammer 40,000: hit (ones rerolled, sixes twice), wound, save, then damage that does not spill over."""
    hits = 0
    for _ in range(attacks):
        die = dice.roll("d6")
        if die == 1:
            die = dice.roll("d6")
        if die == 6:
            hits += 2
        elif die >= 3:
            hits += 1
    wounding = sum(1 for _ in range(hits) if dice.roll("d6") >= 4)
    unsaved = sum(1 for _ in range(wounding) if dice.roll("d6") < 4)
    slain = 0
    left = health
    for _ in range(unsaved):
        left -= dice.roll("d3")
        if left <= 0:
            slain += 1
            left = health
        if slain == models:
            break
    return slain


@rule
def yahtzee(dice: Dice) -> int:
    """Three throws of five dice, holding the commonest face each time. The size of the largest set."""
    hand = [dice.roll("d6") for _ in range(5)]
    for _ in range(2):
        best = max(hand, key=hand.count)
        hand = [die if die == best else dice.roll("d6") for die in hand]
    return max(hand.count(face) for face in range(1, 7))


def exploding_ten(dice: Dice) -> int:
    total = 0
    for _ in range(3):
        die = dice.roll("d10")
        total += die
        if die < 10:
            break
    return total


@rule
def roll_and_keep(dice: Dice, rolled: int = 6, kept: int = 3) -> int:
    """Legend of the Five Rings: add the best few dice. A ten rolls again, here at most twice."""
    rolls = [exploding_ten(dice) for _ in range(rolled)]
    rolls.sort(reverse=True)
    return sum(rolls[:kept])


@rule
def ability_scores(dice: Dice) -> int:
    """Third edition: start again unless the modifiers add up to 1 or more and a score is over 13. Their sum."""
    while True:
        scores = [dice.roll("4d6kh3") for _ in range(6)]
        total = sum((score - 10) // 2 for score in scores)
        if total > 0 and max(scores) > 13:
            return total


def pips(dice: Dice) -> int:
    first = dice.roll("d6")
    second = dice.roll("d6")
    if first == second:
        return first * 4
    return first + second


@rule
def race(dice: Dice, white: int = 70, black: int = 75) -> str:
    """Backgammon, once the sides have passed each other: the first to move all its pips. Doubles move twice."""
    while True:
        white -= pips(dice)
        if white <= 0:
            return "white"
        black -= pips(dice)
        if black <= 0:
            return "black"


@rule
def plain_attack(dice: Dice, bonus: int, ac: int) -> bool:
    """A natural 1 that would have hit calls for a second roll, at -10."""
    die = dice.roll("d20")
    if die == 20:
        return True
    if die + bonus < ac:
        return False
    if die > 1:
        return True
    second = dice.roll("d20")
    return second == 20 or (second > 1 and second + bonus - 10 >= ac)

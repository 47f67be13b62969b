"""Seeded rules that act at the table. None of them can fail, or set itself off."""

COUNTERS = "rule Keeping count\ncounter luck = 2 for each character\ncounter doom = 0 for the party\n"
EVENTS = {
    "a turn passes": (),
    "a round starts": (),
    "a fight ends": (),
    "the party rests": (),
    "a character is hit": ("who", "attacker"),
    "a foe is hit": ("attacker", "who"),
    "a character drops": ("who", None),
}
STAND_INS = {
    "attack": "given bonus = 0\ngiven ac = 10\nresult 3d6 + bonus + {} >= ac",
    "initiative": 'on d6 + {}:\n  2 or less: result "foes"\n  3: result "both"\n  otherwise: result "party"',
    "morale": "given score = 7\nresult holds: d12 + {} <= score",
    "surprise": 'result surprised: if(d4 + {} = 2, "party", "nobody"), distance: 10 * d6',
    "flee": 'given pursuers = 1\nresult if(d6 + {} > pursuers, "clean", "fight")',
    "oil": "result d4 + {}",
    "grievous-injury": 'if d6 + {} <= excess: kill who\notherwise: give who "scarred" with attack: -1',
}


def amount(random, character):
    options = ["1", "d2", "party.doom % 3", "size(foes) % 2"]
    return random.choice(
        options + ([f"{character}.luck % 2", f"abs(modifier({character}.strength))"] if character else [])
    )


def deed(random, character, foe, event):
    some = amount(random, character)
    options = [f"add {some} to party.doom", f'say "Doom is {{party.doom + {some}}}."']
    if character:
        options += [
            f"add {some} to {character}.luck",
            f"{character}.shield = d2 - 1",
            f'give {character} "shaken" for {some} rounds with attack: -2',
            f'cure {character} of "shaken"',
            f"if {character}.hp > 0 and d3 = 1: heal {character} by {some}",
        ]
        if event not in ("a character drops", "a foe is hit"):
            options.append(f"hurt {character} by {some}")
    if foe:
        options += [
            f"hurt {foe} by {some}",
            f"if d8 = 1: kill {foe}",
            f"if d8 = 1: {foe}.fled = yes",
            f"{foe}.ac = 9 + d6",
        ]
    if event.endswith("is hit"):
        options += [f"add {some} to damage", "damage = max(1, damage - d2)"] * 2
    return random.choice(options)


def body(random, character, foe, event=""):
    lines = []
    for _ in range(random.randint(1, 3)):
        opening = random.choice(
            [
                "",
                "",
                "if d6 > 2:",
                "repeat 2 times:",
                'if (choose "do it", "let be") = "do it":',
                "for each one in party:",
                "for each other in foes:",
            ]
        )
        near = "one" if "party" in opening else character, "other" if "foes" in opening else foe
        lines.append(f"{opening} {deed(random, *near, event)}".strip())
    return "\n".join(lines)


def table_rules(random):
    """The text of a few. One is always the action `Venture`, which takes `who` and `bonus`."""
    rules = [
        COUNTERS,
        f"rule Venture\ngiven who = a character\ngiven bonus = 0\n{body(random, 'who', None)}\nresult d6 + bonus",
    ]
    for number in range(random.randint(1, 5)):
        event = random.choice(list(EVENTS))
        rules.append(
            f"rule Event {number}\nwhen {event}\n{body(random, *EVENTS[event] or (None, None), event)}"
        )
    for name in random.sample(list(STAND_INS), random.randint(0, 3)):
        rules.append(
            f"rule Our {name}\ninstead of {name}\n{STAND_INS[name].format(random.choice(['0', 'party.doom % 2']))}"
        )
    return "\n".join(rules)


def first_option(question, options):
    return options[0]

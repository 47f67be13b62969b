"""Grows random expressions, of each sort, from the names that a rule has so far."""

from fractions import Fraction
from random import Random

from tools.generated_words.trees import COMPARISONS, WORDS, Rule, Tree


class ExpressionGrower:
    def __init__(self, chance: Random, others: list[Rule], has_choices: bool, has_aim: bool) -> None:
        self.chance, self.others, self.has_choices, self.has_aim = chance, list(others), has_choices, has_aim
        self.names: dict[str, Tree] = {}
        self.draws = chance.randint(2, 5)
        """About how many more times chance may be used, which keeps the paths few."""
        self.loops = 0

    def pick(self, **weights: float) -> str:
        return self.chance.choices(list(weights), list(weights.values()))[0]

    def named(self, *sorts: Tree) -> list[str]:
        return [name for name, sort in self.names.items() if sort in sorts]

    def value(self, sort: str, depth: int) -> Tree:
        """Of just this sort, where `number` would also give a test or a hand."""
        if sort == "number":
            made = self.number(depth)
            return (
                ("op", "+", made, 0) if isinstance(made, tuple) and made[0] in ("as number", "if") else made
            )
        if sort == "either":
            if self.named("either") and self.chance.random() < 0.4:
                return ("name", "loot")
            if (like := [rule for rule in self.others if rule.gives == sort]) and self.chance.random() < 0.4:
                return self.call(like[0])
            return ("if", self.test(1), self.value("number", depth - 1), self.text(0))
        return {"flag": self.test, "text": self.text, "hand": self.hand}[sort](depth)

    def small(self, least: int = 0) -> Tree:
        """For a count of dice or of turns."""
        match self.pick(fixed=5, worked=2, rolled=0.5 * (self.draws > 0)):
            case "fixed":
                return self.chance.randint(max(least, self.chance.random() < 0.9), 2)
            case "worked":
                return (
                    ("op", "+", ("op", "%", self.number(1), 2), least)
                    if self.chance.random() < 0.9
                    else next((("name", name) for name in self.named("number")), 1)
                )
        return self.dice(plain=True)

    def dice(self, plain: bool = False) -> Tree:
        chance = self.chance
        self.draws -= 1
        if plain or chance.random() < 0.6:
            return ("dice", 1, chance.choice((2, 2, 3, 4)))
        match self.pick(many=3, sides=1, faces=1, keep=2, reroll=1, floor=0.5):
            case "many":
                return ("dice", self.small(), 2)
            case "sides":
                return ("dice", 1, self.small(2))
            case "faces":
                return ("dice", 1, chance.choice(([-1, 0, 1], [0, 0, 2])))
            case "keep":
                return ("dice", chance.choice((2, 3)), 2, chance.choice(("kh", "kl")), self.small(1))
            case "reroll":
                return ("dice", 1, 3, "ro", self.small(1))
        return ("dice", 1, 3, "min", self.small(1))

    def made_elsewhere(self, sort: str, depth: int) -> list[Tree]:
        """The ways to come by a value of this sort from a name, another rule or a player, each yet to be grown."""
        ways: list[Tree] = [lambda name=name: ("name", name) for name in self.named(sort)]
        fields = self.names.get("outcome", {})
        ways += [lambda key=key: ("field", ("name", "outcome"), key) for key in fields if fields[key] == sort]
        for rule in self.others * (depth > 0):
            if rule.gives == sort:
                ways += [lambda rule=rule: self.call(rule)] * 2
            for key in rule.gives if isinstance(rule.gives, dict) else ():
                if rule.gives[key] == sort:
                    ways.append(lambda rule=rule, key=key: ("field", self.call(rule), key))
        if self.has_choices and self.draws > -2:
            ways += [lambda: self.choice(sort, depth)] * 2
        return ways

    def choice(self, sort: str, depth: int) -> Tree:
        self.draws -= 1
        if sort == "flag":
            return ("choose", self.chance.sample((True, False), 2))
        if sort == "text":
            return (
                "choose",
                [("text", word) for word in self.chance.sample(WORDS, self.chance.randint(2, 3))],
            )
        return ("choose", [self.value("number", depth - 1), self.chance.randint(-2, 3)])

    def call(self, rule: Rule) -> Tree:
        self.draws -= 1
        settings: dict[str, Tree] = {}
        for name, (sort, _) in rule.givens.items():
            if name != "deep" and self.chance.random() < 0.6:
                if sort == "dice":
                    settings[name] = (
                        ("name", "sword")
                        if self.named("dice") and self.chance.random() < 0.5
                        else ("dice", 1, 2)
                    )
                else:
                    value = self.number(1) if sort in ("number", "fraction") else self.value(sort, 0)
                    settings[name] = ("op", "/", 3, 2) if type(value) is Fraction else value
        return ("call", rule, settings)

    def number(self, depth: int) -> Tree:
        chance, more, may_draw = self.chance, depth > 0, self.draws > 0
        ways = self.made_elsewhere("number", depth) + (
            [lambda: ("name", "share")] if "share" in self.names else []
        )
        kind = self.pick(
            fixed=2,
            elsewhere=4 * bool(ways),
            dice=4 * may_draw,
            roll=2 * (may_draw and "sword" in self.names),
            sum=5 * more,
            product=3 * more,
            function=1.5 * more,
            converted=2 * more,
            either=more,
            asked=(2 + 3 * bool(self.named("hand"))) * more,
            rare=0.6 * more * may_draw,
        )
        match kind:
            case "fixed":
                return chance.choice((0, 1, 1, 2, 2, 3, 5, -1, Fraction(3, 2)))
            case "elsewhere":
                return chance.choice(ways)()
            case "dice":
                return self.dice()
            case "roll":
                self.draws -= 1
                return ("roll", "sword")
            case "sum":
                return ("op", chance.choice("++-"), self.number(depth - 1), self.number(depth - 1))
            case "product":
                mark = chance.choice(("*", "*", "/", "/", "//", "%"))
                is_free = mark == "*" or chance.random() < 0.1
                return (
                    "op",
                    mark,
                    self.number(depth - 1),
                    self.number(depth - 1) if is_free else chance.choice((2, 3, -2)),
                )
            case "function":
                name = chance.choice(("floor", "ceil", "round", "trunc", "abs", "min", "max", "-"))
                return (
                    "function",
                    name,
                    [self.number(depth - 1) for _ in range(1 + (name in ("min", "max")))],
                )
            case "converted":
                return ("as number", self.test(depth - 1) if chance.random() < 0.6 else self.hand(depth - 1))
            case "either":
                return ("if", self.test(depth - 1), self.number(depth - 1), self.number(depth - 1))
            case "asked":
                hand = self.hand(depth - 1, may_be_bare=True)
                match chance.choice(("size", "max", "min", "matches", "nth", "count", "count")):
                    case "nth":
                        return ("nth", hand, self.small(1))
                    case "count":
                        return ("count", hand, chance.choice(COMPARISONS), self.number(0))
                    case question:
                        return ("ask", question, hand)
        self.draws -= 1
        return chance.choice(
            (
                ("label", self.dice(), "fire"),
                ("best", self.dice(plain=True), self.value("number", 0)),
                ("oil", self.small(1)),
            )
        )

    def test(self, depth: int) -> Tree:
        chance, more, ways = self.chance, depth > 0, self.made_elsewhere("flag", depth)
        has_text = bool(self.made_elsewhere("text", depth))
        match self.pick(
            fixed=0.2,
            elsewhere=2 * bool(ways),
            test=6,
            logic=2 * more,
            text=2 * has_text,
            either=2 * ("loot" in self.names),
        ):
            case "fixed":
                return chance.random() < 0.5
            case "elsewhere":
                return chance.choice(ways)()
            case "test":
                return ("test", chance.choice(COMPARISONS), self.number(depth), self.number(depth - 1))
            case "logic":
                kind = chance.choice(("and", "or", "not"))
                parts = [
                    self.test if chance.random() < 0.8 else self.number
                    for _ in range(1 if kind == "not" else 2)
                ]
                return (kind, *(part(depth - 1) for part in parts))
            case "text":
                return (
                    "same text",
                    chance.choice(("=", "!=")),
                    self.text(depth),
                    ("text", chance.choice(WORDS).upper()),
                )
        return (
            "same text",
            chance.choice(("=", "!=")),
            ("name", "loot"),
            chance.choice((1, 2, ("text", "hit"))),
        )

    def text(self, depth: int) -> Tree:
        chance, more, ways = self.chance, depth > 0, self.made_elsewhere("text", depth)
        match self.pick(fixed=2, elsewhere=4 * bool(ways), filled=2 * more, either=more):
            case "fixed":
                return ("text", chance.choice(WORDS))
            case "elsewhere":
                return chance.choice(ways)()
            case "filled":
                inner = self.value(chance.choice(("number", "number", "flag", "hand", "text")), depth - 1)
                inner = ("op", "+", inner, 0) if inner == ("name", "share") else inner
                return ("text", chance.choice(("got ", 'a "{b}" #')), inner, "!")
        return ("if", self.test(depth - 1), self.text(depth - 1), self.text(0))

    def hand(self, depth: int, may_be_bare: bool = False) -> Tree:
        """Bare dice are a hand only where nothing else would do."""
        chance, more, may_draw = self.chance, depth > 0, self.draws > 0
        match self.pick(
            name=6 * bool(self.named("hand")),
            dice=4 * may_draw,
            deal=may_draw,
            fixed=0.5,
            joined=more,
            part=1.5 * more,
            either=0.5 * more,
        ):
            case "name":
                return ("name", chance.choice(self.named("hand")))
            case "dice":
                self.draws -= 1
                dice = (
                    self.dice()
                    if chance.random() < 0.4
                    else ("dice", chance.choice((2, 2, 3)), chance.choice((2, 2, 3)))
                )
                return ("bare", dice) if may_be_bare and chance.random() < 0.3 else ("pool", [("bare", dice)])
            case "deal":
                self.draws -= 2
                return ("deal", self.small(), chance.choice((2, 3)), chance.choice((1, 2)))
            case "fixed":
                return ("pool", [chance.randint(1, 3) for _ in range(chance.randint(0, 3))])
            case "joined":
                single = ("op", "+", self.number(0), 1)
                return (
                    "pool",
                    [
                        self.hand(depth - 1, True),
                        single if chance.random() < 0.4 else self.hand(depth - 1, True),
                    ],
                )
            case "part":
                return (chance.choice(("highest", "lowest")), self.hand(depth - 1, True), self.small())
        return ("if", self.test(depth - 1), self.hand(0), self.hand(0))

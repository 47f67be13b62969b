"""Grows random rules, a statement at a time."""

from fractions import Fraction
from random import Random

from tools.generated_words.expressions import ExpressionGrower
from tools.generated_words.trees import WORDS, Rule, Tree

_NAMES = {
    "number": ("gold", "hp", "range", "dice", "left_over"),
    "flag": ("lucky", "seen"),
    "text": ("mood",),
    "hand": ("hand", "sorted"),
    "either": ("loot",),
}
_GIVENS = {
    "bonus": ("number", (-2, 0, 1, 3)),
    "share": ("fraction", (Fraction(1, 2), Fraction(3, 2), Fraction(-5, 4))),
    "armed": ("flag", (False, True)),
    "stance": ("text", WORDS),
    "sword": (
        "dice",
        (("dice", 1, 2), ("dice", 2, 2), ("op", "/", ("dice", 1, 3), 2), ("op", "-", ("dice", 1, 2), 2)),
    ),
}


def grown(seed: int) -> list[Rule]:
    """The first may call the others."""
    chance = Random(seed)
    rules: list[Rule] = []
    has_choices = chance.random() < 0.3
    has_aim = has_choices and chance.random() < 0.7
    for name in [*["Far helper", "Helper"][: chance.choice((0, 0, 1, 1, 2))], "Main"]:
        rules.insert(0, _Grower(chance, rules, has_choices, has_aim).rule(name))
    return rules


class _Grower(ExpressionGrower):
    def rule(self, name: str) -> Rule:
        chance, is_main = self.chance, name == "Main"
        gives: Tree = self.pick(
            number=5, flag=1, text=1, either=1, fields=2, nothing=0.1 * (is_main and not self.has_aim)
        )
        if gives == "fields":
            gives = {"score": "number", "tag": chance.choice(("flag", "text", "number"))}
        rule = self.made = Rule(name, gives)
        for given in chance.sample(list(_GIVENS), chance.randint(0, 3)):
            sort, values = _GIVENS[given]
            rule.givens[given], self.names[given] = (sort, chance.choice(values)), sort
        if not is_main:
            self.draws = chance.randint(1, 2)
        rule.body.append(self.keep("number"))
        rule.body += [self.keep(chance.choice(list(_NAMES))) for _ in range(chance.randint(0, 2))]
        if gives == "number" and chance.random() < 0.08:
            rule.givens["deep"] = "number", chance.randint(0, 2)
            again = ("call", rule, {"deep": ("op", "-", ("name", "deep"), 1)})
            rule.body.append(
                ["if", [(("test", ">", ("name", "deep"), 0), [["add", rule.body[0][1], 1, again]])]]
            )
        for _ in range(chance.randint(0, 4 if is_main else 2)):
            rule.body += self.statement(2)
        rule.body.append(self.result())
        if is_main and self.has_aim:
            rule.aim = chance.choice(("most", "least", "")), self.measure()
        return rule

    def measure(self) -> Tree:
        gives = self.made.gives
        whole = ("name", "score" if isinstance(gives, dict) else "result")
        if gives in ("text", "either"):
            return ("same text", "=", whole, ("text", self.chance.choice(WORDS)))
        bar = ("name", "bonus") if "bonus" in self.made.givens else 2
        return self.chance.choice((whole, whole, ("test", ">=", whole, bar), ("op", "/", whole, 3)))

    def keep(self, sort: str) -> Tree:
        name = self.chance.choice([*_NAMES[sort], *self.named(sort)])
        is_new = name not in self.names
        value = self.number(2) if sort == "number" and not is_new else self.value(sort, 2)
        self.names[name] = sort
        return ["keep", name, value]

    def result(self) -> Tree:
        gives = self.made.gives
        if gives == "nothing":
            return ["say", self.text(1)]
        if gives == "number" and self.chance.random() < 0.6:
            total: Tree = self.value("number", 1)
            for name in self.named("number", "hand", "flag"):
                total = (
                    "op",
                    "+",
                    ("op", "*", total, 2) if self.chance.random() < 0.3 else total,
                    ("name", name),
                )
            return ["result", total]
        if isinstance(gives, str):
            return ["result", self.value(gives, 2)]
        if (like := [rule for rule in self.others if rule.gives == gives]) and self.chance.random() < 0.4:
            return ["result", self.call(like[0])]
        return ["fields", {name: self.value(gives[name], 1) for name in self.chance.sample(list(gives), 2)}]

    def block(self, depth: int, may_end: bool = True) -> list[Tree]:
        """What it names is forgotten after it, since it may not be run."""
        names = dict(self.names)
        ends = may_end and self.chance.random() < 0.3
        made = [one for _ in range(self.chance.choice((1, 1, 2)) - ends) for one in self.statement(depth - 1)]
        if ends:
            made.append(["stop"] if self.loops and self.chance.random() < 0.6 else self.result())
        self.names = names
        return made

    def statement(self, depth: int) -> list[Tree]:
        chance, more = self.chance, depth > 0
        records = [rule for rule in self.others if isinstance(rule.gives, dict)]
        match self.pick(
            keep=3, add=4, say=0.5, record=bool(records), test=3 * more, on=1.5 * more, loop=3 * more
        ):
            case "keep":
                return [self.keep(chance.choice(["number", *_NAMES]))]
            case "add":
                name = chance.choice(self.named("number"))
                if self.draws > 0 and chance.random() < 0.05:
                    return [["add", name, 1, ("same", chance.choice("+*"), self.dice(plain=True))]]
                if chance.random() < 0.2:
                    return [["keep", name, ("op", chance.choice("+-"), ("name", name), self.number(1))]]
                return [["add", name, chance.choice((1, 1, -1)), self.number(chance.choice((0, 1, 2)))]]
            case "say":
                return [["say", self.text(2)]]
            case "record":
                value = self.call(records[0])
                self.names["outcome"] = records[0].gives
                return [["keep", "outcome", value]]
            case "test":
                count = chance.choice((1, 1, 1, 2, 3, 7))
                arms = [
                    (self.test(2 if count < 7 else 1), self.block(depth if count < 3 else 1))
                    for _ in range(count)
                ]
                return [["if", arms + [(None, self.block(depth)) for _ in range(chance.randint(0, 1))]]]
            case "on":
                return [self.rows(depth)]
        return self.loop(depth)

    def rows(self, depth: int) -> Tree:
        chance = self.chance
        keys: list[Tree]
        if chance.random() < 0.25:
            value = self.value(chance.choice(("text", "text", "either")), 1)
            keys = [[word.swapcase()] for word in chance.sample(WORDS, 2)] + [[]]
        else:
            value = self.number(2)
            cuts = sorted(chance.sample(range(-2, 8), chance.choice((1, 2, 3, 6))))
            spans = list(zip([None, *cuts], [*(cut - 1 for cut in cuts), None], strict=True))
            chance.shuffle(spans)
            keys = [[span] for span in spans]
            if len(keys) > 2 and chance.random() < 0.3:
                keys[0] += keys.pop()
            if chance.random() < 0.4:
                keys[-1] = []
        return ["on", value, [(key, self.block(depth if len(keys) < 4 else 1)) for key in keys]]

    def loop(self, depth: int) -> list[Tree]:
        chance, turns = self.chance, f"turns_{self.loops}"
        test: Tree
        kind = self.pick(repeat=3, each=2, counted=2, worn=1, open=1.5 * (not self.has_aim))
        self.loops += 1
        self.draws -= 1
        if kind == "repeat":
            made = [["repeat", self.small(), self.block(depth, chance.random() < 0.2)]]
        elif kind == "each":
            hand, names = self.hand(1, may_be_bare=True), dict(self.names)
            self.names["die"] = "number"
            made, self.names = [["each", "die", hand, self.block(depth, chance.random() < 0.2)]], names
        elif kind == "open":
            body, test = self.block(depth, False), ("test", "=", ("dice", 1, chance.choice((2, 3))), 1)
            made = [["while", test, body]]
            if chance.random() < 0.5:
                made = [["while", True, [*body, ["if", [(("not", test), [["stop"]])]]]]]
        else:
            test = ("test", ">", ("name", turns), 0)
            test = ("and", test, self.test(1)) if chance.random() < 0.3 else test
            body = self.block(depth, False)
            body.insert(
                chance.choice((0, len(body))), ["add", turns, -1, ("dice", 1, 2) if kind == "worn" else 1]
            )
            made = [["keep", turns, chance.randint(1, 3)], ["while", test, body]]
        self.loops -= 1
        return made

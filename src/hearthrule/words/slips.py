"""The slips that people make in a line, each with how it is spelt here and what to tell them."""

import re
from collections.abc import Callable

from hearthrule.dice.anydice import respelled
from hearthrule.words.plain_speech import DOWNWARDS, UPWARDS

OPENERS = (
    "given",
    "if",
    "otherwise",
    "repeat",
    "while",
    "for",
    "on",
    "add",
    "take",
    "say",
    "result",
    "stop",
    "nothing",
    "aim",
    "when",
    "instead",
    "counter",
    "hurt",
    "heal",
    "kill",
    "give",
    "cure",
    "pass",
    "meet",
)

_OPENING = r"(if|otherwise if|else if|while|repeat|for each|on)\b"
_STEP = r"(?:^|(?<=: )(?=break$|exit$|\w+ [\d\"]))"
"""Where a statement begins. After a colon, plain words are more likely an outcome."""
DICE = r"\b\d*[dD](?:\d+\b|%)"
_SUM = r"[\w.]+(?: ?[-+*/] ?[\w.]+)*"
_ONE = rf"(?:{DICE}|[\w.]+)"
_ENDS = r"(?= *(?:$|[:,]|then\b))"
"""Where a sum ends, so that there is no doubt how much of it a word is about."""
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_KEEPS = "Dice are kept or dropped by letters: 4d6kh3 keeps the highest 3, and 4d6dl1 drops the lowest."
_HIGH, _LOW = "more|greater|higher|better", "less|fewer|lower|worse"
_VALUE = r'(?:-?\d+(?:-\d+)?|"[^"]*")'
_ANYDICE = "That is AnyDice's, and is spelled another way here."
_A_CHANCE = r"(?:(?:there is |there.s )?an? )?"
_WHOLE_TESTS = "Each value needs a whole test of its own."


def _equality(words: str) -> str:
    return "!=" if words == "!=" or "not" in words.lower() else "="


def _counted(hand: str, low: int, high: int) -> str:
    if low + 1 == high:
        return f"count({hand} = {low}-{high})"
    is_rolled = re.match(r"\d*d\d", hand, re.IGNORECASE)
    return (
        f"count({hand} = {low}, {high})" if is_rolled else f"(count({hand} = {low}) + count({hand} = {high}))"
    )


def _bracketed(words: str) -> str:
    return words if re.fullmatch(r"[\w.]+", words) else f"({words})"


def _product(found: re.Match[str]) -> str:
    """After a sum, as in `d6 plus 1 times 10`, it is not plain what is multiplied."""
    if re.search(r"[-+]|\b(?:plus|minus|repeat)\b", found.string[: found.start()].rpartition(":")[2], re.I):
        return found[0]
    return " / " if found[1] else " * "


def _kept(dice: str, verb: str, end: str, amount: str | None) -> str:
    is_high = end.lower().startswith(("high", "best", "better"))
    return f"{dice}{'d' if verb.lower().startswith('d') else 'k'}{'h' if is_high else 'l'}{amount or ''}"


SLIPS: list[tuple[str, str | Callable[[re.Match[str]], str], str]] = [
    (r"^(?:elif|elsif|elseif|or if)\b", "otherwise if", "Here that is written otherwise if."),
    (rf"{_STEP}(?:return|outcome|output)\b:?", "result", "A rule gives its outcome with result."),
    (r"^result\s*(?:[=:]|is\b)\s*", "result ", "result is followed at once by the outcome."),
    (rf"{_STEP}(?:print|tell|show)\b", "say", "A sentence for the account begins with say."),
    (rf"{_STEP}(?:break|exit)\b", "stop", "A loop is left with stop."),
    (
        r"\b(?:do nothing|nothing happens|no effect|no change|skip|continue|pass)\.?$",
        "nothing",
        "Where nothing happens, write nothing.",
    ),
    (
        rf"\b({'|'.join(_NUMBERS)}) (?=d\d)|(?<=est )({'|'.join(_NUMBERS)})\b",
        lambda found: str(_NUMBERS.index(found[0].strip().lower()) + 1),
        "A number is written in digits.",
    ),
    (rf"\b(?:(?:you|they) roll )?an? (?={DICE})", "", "Dice are written with no a before them."),
    (
        r"\bthe (roll|total|die|damage|party|foes|\d*d\d+)\b",
        r"\1",
        "A name is written with no the before it.",
    ),
    (r"(?:(?<=\bis )|(?<== ))(?:an? (?=\d))", "", "A number is written with no a before it."),
    (
        rf"({DICE}) (?:is|are|shows?|comes? up) (?:a )?doubles?\b",
        r"matches(\1) >= 2",
        "matches counts the dice that are equal.",
    ),
    (r" plus |(?<=\d),? (?:and add|adding) (?:your )?", " + ", "A sum is written with +."),
    (r" minus ", " - ", "That is written with -."),
    (r" (?:times|multiplied by|(divided by)) (?=[\w(])", _product, "That is written with * or /."),
    (rf"\bhalf (?:of )?({_ONE}){_ENDS}", r"\1 / 2", "A half is written / 2."),
    (
        r"(\b(?:[2-9]|\d\d+)d\d+),? (?:and )?(keep|take|drop|discard)(?:p?ing)? (?:the )?"
        r"(high(?:est|er)|low(?:est|er)|best|worst)(?: (\d+))?(?: (?:die|dice|one))?\b",
        lambda found: _kept(*found.groups()),
        _KEEPS,
    ),
    (
        r"\b(?:the )?(highest|lowest|best|worst)(?: (\d+))? of (\d+d\d+)\b",
        lambda found: _kept(found[3], "keep", found[1], found[2]),
        _KEEPS,
    ),
    (
        rf"\b(?:the )?(?:(higher|greater)|lower|lesser) of ({_SUM}) (?:and|or) ({_ONE}){_ENDS}",
        lambda found: f"{'max' if found[1] else 'min'}({found[2]}, {found[3]})",
        "max gives the higher of two, and min the lower.",
    ),
    (
        r"\(?([\w.]+ ?/ ?\d+)\)?,? round(?:ed|ing)? (?:(up)|down)",
        lambda found: f"{'ceil' if found[2] else 'floor'}({found[1]})",
        "ceil rounds up, and floor rounds down.",
    ),
    (
        r"\b(\w+) is an? (fighter|cleric|thief|magic-user|dwarf|elf|halfling)\b",
        r'\1.class = "\2"',
        'A class is tested like this: who.class = "thief".',
    ),
    (r"\b(\w+) has a shield\b", r"\1.shield > 0", "has tests a condition, and a shield is a figure."),
    (
        r"\A((?:hurt|heal|kill|give|cure|add|take|result) [^:]+?),? if ([^:(][^:]*)$",
        r"if \2: \1",
        "The test comes first.",
    ),
    (rf"\A({DICE}[^:]*[<>=][^:]*:)", r"if \1", "A test begins with if."),
    (r"(d\d+),? re-?roll(?:ing)? (\d+)s once\b", r"\1ro\2", "ro rerolls a face once."),
    (
        rf"^(result |\w+ = |(?:hurt|heal) \w+ by )({_SUM}),? \(?(?:(min)|max)(?:imum)?(?: of)? (\d+)\)?$",
        lambda found: f"{found[1]}{'max' if found[3] else 'min'}({found[2]}, {found[4]})",
        "max keeps a number from going under a limit, and min from going over one.",
    ),
    (
        r"\b((?:\w+\.)?(?:str|dex|con|int|wis|cha)\w*) mod(?:ifier)?\b",
        r"modifier(\1)",
        "A score's modifier is written modifier(who.strength).",
    ),
    (r"(d\d+),? explod(?:ing|es?)", r"\1!", "Dice that explode end with !."),
    (r" with (adv|dis)\w*", r" \1", "That is written d20 adv, or d20 dis."),
    (r"\A(?:end\s*\w*|done|\})$", "", "A block ends where its indent does, so this line can go."),
    (rf"{_STEP}(?:subtract|remove|deduct)\b", "take", "A number is lowered with take."),
    (r"^(take .+) (?:off|away from)\b", r"\1 from", "A number is lowered with take X from NAME."),
    (r"^(?:set|let|make) (\w+)\s*(?:=|to\b|be\b)", r"\1 =", "A name gets its value with =."),
    (r"^(\w+) is\b", r"\1 =", "A name gets its value with =."),
    (r"^([\w.]+)\s*\+=\s*(.+)", r"add \2 to \1", "A number is raised with add."),
    (r"^([\w.]+)\s*-=\s*(.+)", r"take \2 from \1", "A number is lowered with take."),
    (r"^unless ([^:,]+)(?=[:,])", r"if not (\1)", "That is written if not."),
    (r"^when (?=[^:,]*(?:[<>=]|\d*d\d+ is ))", "if ", "when waits for an event, and a test follows if."),
    (r"\A((?:when|instead of) [^:,]+)[:,] (.+)", r"\1\n\2", "What is to be done goes on the next line."),
    (
        r"^for (?:each|every) (?:(character|pc|player|hero)|(foe|monster|enemy))(?= ?[:,])",
        lambda found: f"for each {found[1] or found[2]} in {'party' if found[1] else 'foes'}",
        "That loop is written for each one in party, or in foes.",
    ),
    (r"^(given \w+) (?=[-+]?\d|d\d)", r"\1 = ", "A setting gets its usual value with =."),
    (
        r"^(?:decrease|reduce|lower) (\w+) by ([\w.]+),? \(?(?:to a )?min(?:imum)?(?: of)? (\d+)\)?",
        r"\1 = max(\1 - \2, \3)",
        "max keeps a number from going under a limit.",
    ),
    (r"^(?:increase|raise) (\w+) by (.+)", r"add \2 to \1", "A number is raised with add."),
    (r"^(?:decrease|reduce|lower) (\w+) by (.+)", r"take \2 from \1", "A number is lowered with take."),
    (
        r"^(?:repeat )?until ([^:]+)",
        r"while not (\1)",
        "A loop says how long it goes on, with while, and not when it ends.",
    ),
    (r"^for (?:every |all )?(?!each\b)(\w+ in)\b", r"for each \1", "That loop is written for each."),
    (
        r"^(?:repeat|loop|do) ([^:]+?)(?: times?)?:",
        r"repeat \1 times:",
        "That loop is written repeat N times.",
    ),
    (
        rf"^(given )?(?!(?:{'|'.join(OPENERS)}|else) (?(1)(?!)))([^\W\d]\w*) (\w+)\s*=",
        r"\1\2_\3 =",
        "A name is one word. Join its parts with _.",
    ),
    (r"^(given \w+)\s*(?::|is\b)", r"\1 =", "A setting gets its usual value with =."),
    (rf"^(?={_A_CHANCE}\d+(?:[ -]in[ -]\d+| ?%) chance\b)", "if ", "A chance is tested with if."),
    (r"^on (?=an? \d+(?:[ -]in[ -]\d| ?%))", "if ", "A chance is tested with if."),
    (
        rf"\b{_A_CHANCE}(\d+)[ -]in[ -](\d+)(?: chance)?\b(?![-.]|, ?\d)",
        r"d\2 <= \1",
        "A chance is a test of a die.",
    ),
    (r"(d(?:100|%) *[<>=]+ *\d+) ?%", r"\1", "A d100 is compared with a plain number."),
    (
        rf"\b((?:if|while|and|or|not|result) |if\(){_A_CHANCE}(\d+) ?(?:%|per ?cent)(?: chance)?(?! *[\d(])",
        r"\1d100 <= \2",
        "A chance is a test of a die.",
    ),
    (r"\b[1-9]\d{0,2}(?:,\d{3})+\b", lambda found: found[0].replace(",", ""), "A number has no commas."),
    (r"\[(highest|lowest) (\w+) of ([^\W\d]\w*)\]", r"\1(\3, \2)", _ANYDICE),
    (r"\b(\d+) ?@ ?([^\W\d]\w*)", r"nth(\2, \1)", _ANYDICE),
    (r"(?<=[ =]).*[\[@].*", lambda found: respelled(found[0]), _ANYDICE),
    (
        r"\bcount\((\w+) ?= ?(\d+)(?:,|,? or) ?(\d+)\)",
        lambda found: _counted(found[1], *sorted(map(int, found.groups()[1:]))),
        "count takes one comparison.",
    ),
    (
        rf"(!=|=|\bis not|\bis|\bnot in|\bin)(?: in| one of| either)? ?"
        rf"(?P<open>[({{\[])?(?P<values>{_VALUE}(?:,(?: or)? ?{_VALUE})+)(?(open)[)}}\]])",
        lambda found: f"{_equality(found[1])} {' or '.join(re.findall(_VALUE, found['values']))}",
        _WHOLE_TESTS,
    ),
    (
        r"(!=|=|\bis not|\bis|\bnot in|\bin|\bnot|(?=\bbetween))(?: in| from)? ?"
        r"(?:between (\d+) and |(\d+) ?(?:to|\.\.|-) ?)(\d+)",
        lambda found: f"{_equality(found[1])} {found[2] or found[3]}-{found[4]}",
        "A range is two tests, joined with and.",
    ),
    (r"(?:\bis|(?<![<>!])=) ?(\d+)\+(?= *(?:$|:|and\b|or\b|then\b))", r">= \1", "That test is written >=."),
    (r"\b([^\W\d][\w.]*) ?((?:[<>]=?|=) ?\w+ (?:and|or)) (?=[<>])", r"\1 \2 \1 ", _WHOLE_TESTS),
    (r"(\w+ ?[<>]=? ?)(?!d\d)([^\W\d][\w.]*) ?(?=[<>])", r"\1\2 and \2 ", _WHOLE_TESTS),
    (
        r"\A(if .+?),? (?:else|otherwise)[:,]? (.+)",
        r"\1\notherwise: \2",
        "otherwise begins a line of its own.",
    ),
    (r"^(.*?)(?:,? then\b:?)", r"\1:", "A colon stands where you would say then."),
    (
        rf"(?:(?<=\bif )|(?<=\band )|(?<=\bor )|(?<=\bresult )|(?<=\bwhile )|(?<== ))"
        rf"({_SUM}) is (?:(even|not odd)|odd|not even)\b",
        lambda found: f"{_bracketed(found[1])} % 2 = {0 if found[2] else 1}",
        "A number is even if halving it leaves nothing over, and odd if that leaves 1.",
    ),
    (
        r"\badd ([^:]+) to (\w+),? (?:at most|up to|to a maximum of|never above) (\w+)",
        r"\2 = min(\2 + \1, \3)",
        "min keeps a number from going over a limit.",
    ),
    (
        r"\btake ([^:]+) from (\w+),? (?:at least|down to|to a minimum of|never below) (\w+)",
        r"\2 = max(\2 - \1, \3)",
        "max keeps a number from going under a limit.",
    ),
    (rf"\b(?:is )?(?:no|not) (?:(?:{_HIGH}) than|above|over)\b", "<=", "That test is written <=."),
    (rf"\b(?:is )?(?:no|not) (?:(?:{_LOW}) than|below|under)\b", ">=", "That test is written >=."),
    (r"\b(?:is not|isn.t|does not equal)\b", "!=", "That test is written !=."),
    (
        r"^((?:(?:otherwise )?if|for each) (?:[^:,(]|\([^()]*\))+), (?!then\b)",
        r"\1: ",
        "A colon goes before what is to be done.",
    ),
    (
        r"^after (?:an?|each|every|the) (?:fight|combat|battle)\b",
        "when a fight ends",
        "An event follows when.",
    ),
    (r"^(given \w+ = \d+) ?%", r"\1", "A setting is a plain number. For a chance, test d100 <= its name."),
    (r"^whenever\b", "when", "An event follows when."),
    (r"^(?:replac(?:es?|ing)|in place of)\b", "instead of", "A rule of ours is replaced with instead of."),
    (
        rf"\b(?:is )?(?:(?:{_HIGH}) than or equal to|equal to or (?:(?:{_HIGH}) than|above|over))\b"
        r"|\b(?:meets|equals) or (?:beats|exceeds)\b",
        ">=",
        "That test is written >=.",
    ),
    (
        rf"\b(?:is )?(?:(?:{_LOW}) than or equal to|equal to or (?:(?:{_LOW}) than|below|under))\b",
        "<=",
        "That test is written <=.",
    ),
    (r"\b(?:is )?at least\b|=>", ">=", "That test is written >=."),
    (r"\b(?:is )?at most\b|=<", "<=", "That test is written <=."),
    (
        rf"(?:\bis|\bequals|>=|(?<![<>!])=) ?([\w.]+) (?:or|and) (?:{UPWARDS})\b(?! than| \d)",
        r">= \1",
        "That test is written >=.",
    ),
    (
        rf"(?:\bis|\bequals|<=|(?<![<>!])=) ?([\w.]+) (?:or|and) (?:{DOWNWARDS})\b(?! than| \d)",
        r"<= \1",
        "That test is written <=.",
    ),
    (r"\b(?:is )?(?:(?:more|greater|higher) than|above|over|exceeds)\b", ">", "That test is written >."),
    (r"\b(?:is )?(?:(?:less|fewer|lower) than|below|under)\b", "<", "That test is written <."),
    (r"\b(?:is equal to|is|equals)\b", "=", "That test is written =."),
    (r"&&?", "and", "Tests are joined with and."),
    (r"\|\|?", "or", "Tests are joined with or."),
    (
        rf"^({_OPENING}[^:]*?|otherwise|else)\s*[;,{{]?$",
        r"\1:",
        "This line needs a colon at its end.",
    ),
    (
        rf"^({_OPENING}[^:]*?|otherwise|else),? (?=(?:result|add|take|say|stop|hurt|heal|kill|give|cure|meet)\b)",
        r"\1: ",
        "A colon goes before what is to be done.",
    ),
    (
        r"^((?:otherwise )?if [^:]+\d) (?=(?:they|he|she) )",
        r"\1: ",
        "A colon goes before what is to be done.",
    ),
    (r"^(otherwise|else),? (?!if\b)(?=[^\W\d])", r"\1: ", "A colon goes before what is to be done."),
    (r"(\w|\)|\")\s*[.;]$", r"\1", "A line ends with no full stop."),
]

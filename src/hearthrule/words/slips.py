"""The likely fix for a line that cannot be read, for the slips that people make."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from operator import eq

from hearthrule.dice.anydice import respelled
from hearthrule.dice.scanner import WORD
from hearthrule.errors import LineError, nearest
from hearthrule.words.plain_speech import DOWNWARDS, UPWARDS, Speech
from hearthrule.words.sources import Source, is_blank
from hearthrule.words.steps import parted
from hearthrule.words.syntax import Line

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
_UNITS = (
    "[gsce]p|gold(?: pieces)?|silver|coins?|xp|hp|hit points?|points?(?: of damage)?|damage|feet|ft|miles?"
)
_VALUE = r'(?:-?\d+(?:-\d+)?|"[^"]*")'
_ANYDICE = "That is AnyDice's, and is spelled another way here."
_AS_OUTCOME = "If this is the outcome, it goes in quotes after result."
_A_CHANCE = r"(?:(?:there is |there.s )?an? )?"
_PROSE = re.compile(r"[^\W\d]+(?:[ '-]+[^\W\d]+)+\.?")
ROW = re.compile(r"""\s*(?:[-+<>]?=? ?\d|["\u201c']|(?:otherwise|else|yes|no) *:)""", re.IGNORECASE)
"""How a row of `on` begins."""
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


_SLIPS: list[tuple[str, str | Callable[[re.Match[str]], str], str]] = [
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
        r"(d\d+),? (?:and )?(?:(k)eep|(?=d)(d)rop)(?:p?ing)? (?:the )?(?:(h)ighest|(l)owest) ?(\d*)",
        r"\1\2\3\4\5\6",
        "Dice are kept or dropped by letters: 4d6kh3 keeps the highest 3, and 4d6dl1 drops the lowest.",
    ),
    (r"(d\d+),? explod(?:ing|es?)", r"\1!", "Dice that explode end with !."),
    (r" with (adv|dis)\w*", r" \1", "That is written d20 adv, or d20 dis."),
    (r"\A(?:end\s*\w*|done|\})$", "", "A block ends where its indent does, so this line can go."),
    (rf"{_STEP}(?:subtract|remove|deduct)\b", "take", "A number is lowered with take."),
    (r"^(take .+) (?:off|away from)\b", r"\1 from", "A number is lowered with take X from NAME."),
    (r"^(?:set|let|make) (\w+)\s*(?:=|to\b|be\b)", r"\1 =", "A name gets its value with =."),
    (r"^(\w+) is\b", r"\1 =", "A name gets its value with =."),
    (r"^([\w.]+)\s*\+=\s*([^#]+)", r"add \2 to \1", "A number is raised with add."),
    (r"^([\w.]+)\s*-=\s*([^#]+)", r"take \2 from \1", "A number is lowered with take."),
    (r"^(?:increase|raise) (\w+) by ([^#]+)", r"add \2 to \1", "A number is raised with add."),
    (r"^(?:decrease|reduce|lower) (\w+) by ([^#]+)", r"take \2 from \1", "A number is lowered with take."),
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
    (rf"(?<=[\d)]) ?(?:{_UNITS})\b", "", "A number goes without its unit."),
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
    (r"^(say|result) ((?!d\d)[^\W\d][^\"#:=<>]*)$", r'\1 "\2"', "Text goes in quotes."),
    (r"^(.*?)(?:,? then\b:?)", r"\1:", "A colon stands where you would say then."),
    (r"\b(\w+) is (?:even|not odd)\b", r"\1 % 2 = 0", "A number is even if halving it leaves nothing over."),
    (r"\b(\w+) is (?:odd|not even)\b", r"\1 % 2 = 1", "A number is odd if halving it leaves 1 over."),
    (
        r"\badd ([^:#]+) to (\w+),? (?:at most|up to|to a maximum of|never above) (\w+)",
        r"\2 = min(\2 + \1, \3)",
        "min keeps a number from going over a limit.",
    ),
    (
        r"\btake ([^:#]+) from (\w+),? (?:at least|down to|to a minimum of|never below) (\w+)",
        r"\2 = max(\2 - \1, \3)",
        "max keeps a number from going under a limit.",
    ),
    (r"\b(?:is not|isn.t|does not equal)\b", "!=", "That test is written !=."),
    (r"^((?:otherwise )?if [^:,(\"]+), (?!then\b)", r"\1: ", "A colon goes before what is to be done."),
    (r"^whenever\b", "when", "An event follows when."),
    (r"^(?:replac(?:es?|ing)|in place of)\b", "instead of", "A rule of ours is replaced with instead of."),
    (r"\b(?:is )?(?:more|greater|higher) than or equal to\b", ">=", "That test is written >=."),
    (r"\b(?:is )?(?:less|fewer|lower) than or equal to\b", "<=", "That test is written <=."),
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
    (r"\b(?:is )?(?:(?:more|greater|higher) than|above|over)\b", ">", "That test is written >."),
    (r"\b(?:is )?(?:(?:less|fewer|lower) than|below|under)\b", "<", "That test is written <."),
    (r"\b(?:is equal to|is|equals)\b", "=", "That test is written =."),
    (r"&&?", "and", "Tests are joined with and."),
    (r"\|\|?", "or", "Tests are joined with or."),
    (
        rf"^({_OPENING}[^:#]*?|otherwise|else)\s*[;{{]?\s*(#.*)?$",
        r"\1:",
        "This line needs a colon at its end.",
    ),
    (
        rf"^({_OPENING}[^:#]*?|otherwise|else),? (?=(?:result|add|take|say|stop)\b)",
        r"\1: ",
        "A colon goes before what is to be done.",
    ),
    (r"^(otherwise|else),? (?!if\b)(?=[^\W\d])", r"\1: ", "A colon goes before what is to be done."),
    (r"(\w|\)|\")\s*[.;]$", r"\1", "A line ends with no full stop."),
    (r": *(say|result) ([^\W\d][\w '-]*)$", r': \1 "\2"', "Text goes in quotes."),
    (r": *([^\W\d][\w '-]*)$", r': result "\1"', _AS_OUTCOME),
]


def likely_fixes(line: Line, source: Source, speech: Speech) -> list[LineError]:
    """An error for each slip that the line might hold, with the line mended, the likeliest first."""
    words, indent = line.text.strip(), len(line.text) - len(line.text.lstrip())
    found = []
    for mended, problem in _respellings(line, source, speech):
        if mended != words:
            same = sum(1 for _ in takewhile(bool, map(eq, words, mended)))
            found.append(line.error(problem, indent + same, (mended.strip(), "")))
    return found


def _respellings(line: Line, source: Source, speech: Speech) -> Iterator[tuple[str, str]]:
    words = line.text.strip()
    opening, statement, comment = parted(words)
    if deed := speech.statement_for(statement):
        yield opening + deed + comment, f"For that to happen in play, write {deed}."
    first = WORD.match(words)
    if first and first[0].lower() not in OPENERS and (close := nearest(first[0], (*OPENERS, "rule"), 0.7)):
        yield close + words[first.end() :], f"I do not know the word {first[0]}. Did you mean {close}?"
    others = [one for one in source.lines if one.number != line.number]
    below = next((one.text for one in others if one.number > line.number and not is_blank(one)), "")
    if ROW.match(below) and (
        dice := re.fullmatch(r"roll (?:on )?([^:#]+?)[:.]?( *#.*)?", words, re.IGNORECASE)
    ):
        yield dice.expand(r"on \1:\2"), "A roll that is looked up in rows begins with on."
    elif dice := re.fullmatch(r"roll (.+)", words, re.IGNORECASE):
        yield f"total = {dice[1]}", "Keep what is rolled under a name."
    joined = [
        (rf"\b{name.replace('_', '[ _]')}\b(?<!{name})", name, f"A name is one word: {name}.")
        for name in dict.fromkeys(WORD.findall(source.text))
        if "_" in name and name.replace("_", " ").lower() in words.lower().replace("_", " ")
    ]
    known = {"yes", "no", *(word.lower() for one in others for word in WORD.findall(one.text))}
    is_prose = (
        (opening or speech.acts)
        and _PROSE.fullmatch(statement)
        and WORD.findall(statement)[-1].lower() not in known
    )
    for pattern, spelling, problem in (*joined, *_SLIPS):
        if problem == _AS_OUTCOME and speech.acts:
            continue
        # What can be wrong at the start of a line can be so after a colon too.
        for start in (0, len(opening)) if opening and pattern.startswith("^") else (0,):
            if slip := re.search(pattern, rest := words[start:], re.IGNORECASE):
                spelt = slip.expand(spelling) if isinstance(spelling, str) else spelling(slip)
                mended = words[:start] + rest[: slip.start()] + spelt + rest[slip.end() :]
                # `he is dead` gives no name a value.
                if not (is_prose and re.match(r"[\w ]+ =", parted(mended)[1])):
                    yield mended, problem

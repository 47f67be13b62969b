"""Each way in which a line that cannot be read may have been meant, given the rule round it."""

import re
from collections.abc import Iterator
from itertools import count

from hearthrule.dice.arithmetic import OPERATORS
from hearthrule.dice.scanner import WORD
from hearthrule.errors import nearest
from hearthrule.words.plain_speech import DOWNWARDS, UPWARDS, Speech
from hearthrule.words.slips import DICE, OPENERS, SLIPS
from hearthrule.words.sources import Source, indent_of, is_blank
from hearthrule.words.steps import parted
from hearthrule.words.syntax import Line
from hearthrule.words.terms import DOUBLE_QUOTES

ROW = re.compile(r"""\s*(?:[-+<>]?=? ?\d|["\u201c']|(?:otherwise|else|yes|no) *:)""", re.IGNORECASE)
"""How a row of `on` begins."""

_TEXTS = re.compile(f"[{DOUBLE_QUOTES}][^{DOUBLE_QUOTES}]*[{DOUBLE_QUOTES}]")
_HIDDEN = re.compile('"\0([0-9]+)\0"')
_PROSE = re.compile(r"[^\W\d]+(?:[ '-]+[^\W\d]+)+\.?")
_COINS = "[gsce]p|gold(?: pieces)?|silver|copper|coins?"
_UNIT = rf"(?<=[\d)]) ?({_COINS}|xp|hp|hit points?|points?(?: of damage)?|damage|feet|ft|miles?)\b"
_FACES = rf"(?P<faces>\d+(?:(?: ?[-\u2013] ?| to |,? or |, ?)\d+(?!d\d))*(?:\+| (?:or|and) (?:{UPWARDS}|{DOWNWARDS})\b)?)"
_ON_A = r"(?:on|if) (?:an? )?(?:(?:roll|result) of (?:an? )?|natural )?"
_FACES_THEN = re.compile(
    rf"(?!\d+ [-\u2013] \d+ )(?:roll (?P<dice>.+?)(?:[.,;:]|,? and) (?=on ))?(?:otherwise (?=if ))?(?P<on>{_ON_A})?{_FACES}"
    rf"(?! ?(?:in \d|-in-|%))(?P<mark>:|[.,)]?(?: [-\u2013\u2014=])? |$) *(?P<rest>.*)",
    re.IGNORECASE,
)
_KEEPS_DICE = re.compile(rf"\s*({WORD.pattern})\s*=[^#\"]*\b{DICE}", re.IGNORECASE)
_RECKONS = re.compile(
    r"\b(?:plus|minus|times|divided|half|twice|double|per|mod|modifier|higher|lower|highest|lowest|best|worst"
    r"|round(?:ed|ing)? (?:up|down)|greater|better"
    r"|sum|total|average|roll|reroll|drop|keep|at least|at most|than|is|beats|under|over|vs)\b",
    re.IGNORECASE,
)
_MORE_THAN_TEXT = re.compile(
    r'["=<>*]| [+/] |\b(?:result|say|else|otherwise|then|if|unless)\b|^re-?roll|^roll (?:again|twice)',
    re.IGNORECASE,
)


def respellings(line: Line, source: Source, speech: Speech) -> Iterator[tuple[str, str]]:
    """Each with what was wrong, the likeliest first. No text in quotes and no comment is ever changed."""
    opening, statement, comment = parted(line.text.strip())
    texts: list[str] = []

    def hide(found: re.Match[str]) -> str:
        texts.append(found[0])
        return f'"\0{len(texts) - 1}\0"'

    words = _TEXTS.sub(hide, opening + statement).rstrip()
    gap = " " if comment and not comment[0].isspace() else ""
    for mended, problem in _Respeller(line, source, speech).all(words):
        yield (
            (_HIDDEN.sub(lambda found: texts[int(found[1])], mended).strip() + gap + comment).strip(),
            problem,
        )


class _Respeller:
    def __init__(self, line: Line, source: Source, speech: Speech) -> None:
        self._line, self._text, self._speech = line, source.text, speech
        others = [one for one in source.lines if not is_blank(one) and one.number > source.heading.number]
        self._above = [one.text for one in others if one.number < line.number]
        self._below = [one.text for one in others if one.number > line.number]
        code = " ".join(
            _TEXTS.sub("", text).partition("#")[0] for text in (*self._above, *self._below)
        ).lower()
        self._used = set(WORD.findall(code))
        self._plain_dice = [
            "1?d20",
            *re.findall(rf"({WORD.pattern})\s*=\s*(?:roll )?1?d20\b(?! *[-+*/])", code),
        ]
        self._named = set(re.findall(rf"({WORD.pattern})\s*=", code))

    def all(self, words: str) -> Iterator[tuple[str, str]]:
        opening, statement, _ = parted(words)
        if deed := self._speech.statement_for(statement):
            more = " Any effect goes after it, as in with attack: -2." if "give " in deed else ""
            if deed.startswith("for each"):
                more += " That does it to each character, with the whole amount for each."
            yield opening + deed, f"For that to happen in play, write {deed}.{more}"
        if (meant := self._speech.with_figures(words)) != words:
            yield meant, "A figure of the sheet is written like this: who.strength."
        yield from self._faces(words)
        yield from self._rolls(words)
        first = WORD.match(words)
        if first and first[0].lower() not in OPENERS and (close := nearest(first[0], OPENERS, 0.75)):
            yield close + words[first.end() :], f"I do not know the word {first[0]}. Did you mean {close}?"
        for name in dict.fromkeys(WORD.findall(self._text)):
            if "_" in name:
                joined = re.sub(rf"\b{name.replace('_', '[ _]')}\b", name, words, flags=re.IGNORECASE)
                yield joined, f"A name is one word: {name}."
        for name in self._plain_dice:
            natural = rf"\b({name}) (?:is|=) (?:an? )?nat(?:ural)? ?(?=\d)"
            yield re.sub(natural, r"\1 = ", words, flags=re.IGNORECASE), "A natural roll is just the die."
        # After say or result, words are most likely text. With no verb, that is the last guess.
        has_verb = re.match(r"(?:say|result|meet)\b", statement, re.IGNORECASE)
        if has_verb:
            yield from self._as_text(opening, statement)
        # Gold and silver would become one and the same.
        if len({unit[0].lower() for unit in re.findall(rf"[\d)] ?({_COINS})\b", self._text, re.I)}) < 2:
            yield re.sub(_UNIT, "", words, flags=re.IGNORECASE), "A number goes without its unit."
        is_prose = (
            (opening or self._speech.acts)
            and _PROSE.fullmatch(statement)
            and WORD.findall(statement)[-1].lower() not in {"yes", "no", *self._used}
        )
        for mended, problem in _slips(words, len(opening)):
            # `he is dead` gives no name a value.
            if not (is_prose and re.match(r"[\w ]+ =", parted(mended)[1])):
                yield mended, problem
        if not has_verb:
            yield from self._as_text(opening, statement)

    def _faces(self, words: str) -> Iterator[tuple[str, str]]:
        """`on a 6 they die` is a row under an `on`, and elsewhere a test of the one roll that it can be about."""
        words = re.sub(rf"^({_ON_A}\d+)-(?= *(?::|[a-z]))", r"\1 or less", words, flags=re.IGNORECASE)
        if not (found := _FACES_THEN.fullmatch(words)):
            return
        margin = indent_of(self._line.text)
        parent = next((text for text in reversed(self._above) if indent_of(text) < margin), "")
        rolls = [kept[1] for text in self._above if (kept := _KEEPS_DICE.match(text))]
        if re.match(r"\s*on\b", parent, re.IGNORECASE) and not found["dice"]:
            yield (
                f"{found['faces']}: {found['rest']}",
                "A row is its numbers, a colon, and what is to be done.",
            )
        elif (found["dice"] or len(rolls) == 1) and (found["on"] or found["mark"] == ":"):
            test = f"if {found['dice'] or rolls[0]} = {found['faces']}: {found['rest']}"
            before = next((text for text in reversed(self._above) if indent_of(text) <= margin), "")
            is_next_row = indent_of(before) == margin and not found["dice"]
            if is_next_row and _is_taken(found["faces"], rolls[0], self._above):
                return
            is_chained = words.lower().startswith("otherwise ")
            if is_chained or (
                is_next_row and re.match(rf"\s*(?:otherwise )?if {rolls[0]}\b", before, re.IGNORECASE)
            ):
                yield (
                    f"otherwise {test}",
                    "A roll is tested with if. After otherwise, only the first test that fits counts.",
                )
            else:
                yield test, "A roll is tested with if."

    def _rolls(self, words: str) -> Iterator[tuple[str, str]]:
        found = re.fullmatch(r"roll (?:on )?([^:]+?)[:.]?", words, re.IGNORECASE)
        if not found or re.search(r"[<>=]|\b(?:under|over|above|below|is|than)\b", words, re.IGNORECASE):
            return
        below = next(iter(self._below), "")
        is_indented = indent_of(below) > indent_of(self._line.text)
        if ROW.match(below) or (is_indented and _FACES_THEN.fullmatch(below.strip())):
            yield f"on {found[1]}:", "A roll that is looked up in rows begins with on."
            return
        tests_it = re.search(r"\b(?:if|while|result) (?:the )?roll\b", " ".join(self._below), re.IGNORECASE)
        names = (f"{'roll' if tests_it else 'total'}{number if number > 1 else ''}" for number in count(1))
        taken = set(re.findall(rf"({WORD.pattern})\s*=", " ".join(self._above).lower()))
        yield (
            f"{next(one for one in names if one not in taken)} = {found[1]}",
            "Keep what is rolled under a name.",
        )

    def _as_text(self, opening: str, statement: str) -> Iterator[tuple[str, str]]:
        """Words go in quotes only if they are plain words, and not a sum that was said in words."""
        found = re.fullmatch(r"(?:(say|result|meet) +)?(.+)", statement, re.IGNORECASE)
        if not found or not (found[1] or opening):
            return
        verb, words, is_row = (found[1] or "").lower(), found[2], bool(ROW.match(opening))
        own = [word for word in WORD.findall(re.sub(DICE, "", words)) if word != "x"]
        if not verb and (_HIDDEN.fullmatch(words) or not own):
            verb = "say" if self._speech.acts else "result"
            if verb == "result" or _HIDDEN.fullmatch(words):
                yield f"{opening}{verb} {words}", "Say what to do with this, such as making it the result."
            return
        has_number = re.search(r"\d", words) or self._named & {word.lower() for word in own}
        is_sum = verb != "say" and has_number and _RECKONS.search(words)
        begins_as_sum = re.match(rf"\d|{DICE}", words) and not (verb == "meet" or (is_row and not verb))
        if not own or is_sum or begins_as_sum or _MORE_THAN_TEXT.search(words):
            return
        if verb:
            yield f'{opening}{found[1]} "{words}"', "Text goes in quotes."
        elif not (self._speech.acts or own[0].lower() in OPENERS):
            yield (
                f'{opening}result "{words.rstrip(".")}"',
                "If this is the outcome, it goes in quotes after result.",
            )


def _is_taken(faces: str, name: str, lines: list[str]) -> bool:
    """Whether earlier tests of the roll pass at each of these numbers, so that a row after them would never be reached."""

    def passes(face: int, line: str) -> bool:
        test = line.partition(":")[0]
        bars = re.findall(rf"\b{name} ?([<>]=?|=) ?(\d+)\b", test, re.IGNORECASE)
        found = [OPERATORS[mark](face, int(bar)) for mark, bar in bars]
        return any(found) and (all(found) or " or " in test)

    tests = [line for line in lines if re.match(r"\s*(?:otherwise )?if ", line, re.IGNORECASE)]
    return all(any(passes(int(face), line) for line in tests) for face in re.findall(r"\d+", faces))


def _slips(words: str, statement_at: int) -> Iterator[tuple[str, str]]:
    for pattern, spelling, problem in SLIPS:
        # What can be wrong at the start of a line can be so after a colon too.
        for start in (0, statement_at) if statement_at and pattern.startswith("^") else (0,):
            if slip := re.search(pattern, rest := words[start:], re.IGNORECASE):
                spelt = slip.expand(spelling) if isinstance(spelling, str) else spelling(slip)
                yield words[:start] + rest[: slip.start()] + spelt + rest[slip.end() :], problem

"""Random tables exported from Foundry VTT. Foundry rolls on the ranges, so the weights are not read."""

import html
import json
import re
from typing import Any

from hearthrule.engine.rule.kinds import Unfit, Whole
from hearthrule.engine.rule.table import Span
from hearthrule.engine.tables.result_dice import dice_in
from hearthrule.errors import InputError, quote
from hearthrule.readers.ranges import read_span
from hearthrule.readers.sheet_limits import check_rows
from hearthrule.readers.tables.dice import plain_dice
from hearthrule.readers.tables.drafts import MAX_ROWS, TableDraft, check_row_count
from hearthrule.readers.tables.linking import link_to

_LABEL = r"(?:\{([^{}]{0,500})\})?"
_INLINE_ROLL = re.compile(
    rf"\[\[(?:/(\w{{1,20}}) )?([^\[\]]{{0,500}}(?:\[[^\[\]]{{0,50}}\][^\[\]]{{0,50}})?)\]\]{_LABEL}"
)
_LINK = re.compile(rf"(?:@|&amp;|&)([A-Za-z]{{1,20}})\[([^\[\]]{{0,500}})\]{_LABEL}")
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*+)(?:\s[^<>]*+)?/?>")
_WITHIN_A_LINE = frozenset({"a", "b", "code", "em", "i", "s", "span", "strong", "sub", "sup", "u"})
_BLANK = "(no text)"
_EXPORT = "In Foundry, right-click the table and choose Export Data."


def foundry_drafts(text: str) -> list[TableDraft]:
    check_rows(text.count('"range"'), "It", MAX_ROWS)
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"This is not valid JSON, at line {error.lineno}: {error.msg}. {_EXPORT}") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"This JSON is nested too deeply, or has too long a number. {_EXPORT}") from None
    tables = data if isinstance(data, list) else [data]
    if not all(isinstance(table, dict) and isinstance(table.get("results"), list) for table in tables):
        raise InputError(f'This is not a Foundry table, which has a list of "results". {_EXPORT}')
    check_row_count(sum(len(table["results"]) for table in tables))
    return [_draft(table) for table in tables]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen: dict[str, Any] = {}
        for key, value in pairs:
            if seen.setdefault(key, value) != value:
                raise InputError(f"{quote(key)} is given twice, with different values.")
    return found


def _draft(table: dict[str, Any]) -> TableDraft:
    name = _words(table, "name")
    together = _our_flags(table).get("together") is not False
    draft = TableDraft(
        [name], plain_dice(_words(table, "formula")), [], together=together, may_continue=False
    )
    if not table["results"]:
        draft.problem = "It has no results."
    for number, result in enumerate(table["results"], 1):
        try:
            if not isinstance(result, dict):
                raise InputError(f'A result has a "range" and a "text", unlike {quote(result)}.')
            draft.entries.append((_span(result), _text(result)))
        except InputError as error:
            draft.problem = f"At result {number}: {error}"
            return draft
    draft.notes += [f"The result for {span} has no text." for span, text in draft.entries if text == _BLANK]
    if table.get("replacement") is False or any(result.get("drawn") is True for result in table["results"]):
        draft.notes.append("Foundry does not draw a result of this table twice. Here any result can come up.")
    return draft


def _span(result: dict[str, Any]) -> Span:
    ends = result.get("range")
    try:
        low, high = map(Whole().read, ends if isinstance(ends, list) else ())
        if low > high:
            raise Unfit
    except ValueError:
        raise InputError(
            f'Its "range" must be a low and a high number, such as [1, 3], not {quote(ends)}.'
        ) from None
    # Foundry has no open ends, so ours are kept in a flag, which holds until the range is edited.
    ours = _our_flags(result)
    opened = read_span(_words(ours, "open")) if ours.get("range") == [low, high] else None
    return opened or Span(low, high)


def _text(result: dict[str, Any]) -> str:
    name = _words(result, "name")
    text = _plain(_words(result, "description") or _words(result, "text"))
    kinds = (_words(result, key) for key in ("documentUuid", "documentCollection", "collection"))
    if any(map(_is_table, kinds)) and result.get("type") not in (0, "text") and (name or text):
        return link_to(name or text) + (f": {text}" if name and text not in ("", name) else "")
    if name and text and not text.startswith(name):
        return f"{name}: {text}"
    return text or name or _words(result, "documentUuid") or _BLANK


def _words(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if isinstance(value, list | dict):
        raise InputError(f'"{key}" must be text, not {quote(value)}.')
    return "" if value is None else str(value).strip()


def _our_flags(record: dict[str, Any]) -> dict[str, Any]:
    flags = record.get("flags")
    ours = flags.get("hearthrule") if isinstance(flags, dict) else None
    return ours if isinstance(ours, dict) else {}


def _plain(marked: str) -> str:
    """The words that Foundry would show for its HTML, links and inline rolls."""
    text = _LINK.sub(_link, _INLINE_ROLL.sub(_inline_roll, marked))
    text = _TAG.sub(lambda tag: "" if tag[1].lower() in _WITHIN_A_LINE else " ", text)
    return html.unescape(re.sub("&#[0-9]{10,}", "\ufffd", text)).strip()


def _link(found: re.Match[str]) -> str:
    words = found[3] or found[2]
    return link_to(words) if _is_table(found[1]) or _is_table(found[2]) else words


def _is_table(address: str) -> bool:
    return "RollTable" in address.split(".")


def _inline_roll(found: re.Match[str]) -> str:
    if found[3]:
        dice = [] if dice_in(found[3]) else dice_in(found[2])
        return f"{found[3]} ({', '.join(dice)})" if dice else found[3]
    words = found[2].partition("#")[0]
    if dc := re.search(r"\bdc=([0-9]+)", words):
        words = f"DC {dc[1]} {words.replace(dc[0], '')}"
    return " ".join(re.sub(r"\b(?:average|extended|format)(?:=\w+)?|\b\w+=", "", words).split())

"""A rule described for its readers, from its signature and its docstring."""

import inspect
import shlex
import textwrap
from typing import Any, NamedTuple

from hearthrule.engine.outcomes import spoken
from hearthrule.engine.parameters import REQUIRED, Parameter
from hearthrule.engine.rules import Rule

_HEADINGS = ("Source", "Reading", "Ours", "Example")


class Description(NamedTuple):
    """A docstring's paragraphs. One that starts with a word of `_HEADINGS` goes to its own field."""

    summary: str
    text: list[str]
    source: str
    readings: list[str]
    ours: list[str]
    example: list[str]
    """The options of a `hearthrule roll` that shows the rule at work."""


def describe(rule: Rule) -> Description:
    found: dict[str, list[str]] = {heading: [] for heading in ("", *_HEADINGS)}
    for paragraph in (inspect.getdoc(rule.function) or "").split("\n\n"):
        words = " ".join(paragraph.split())
        heading, _, rest = words.partition(": ")
        found[heading if heading in _HEADINGS else ""].append(rest if heading in _HEADINGS else words)
    summary, *text = found[""] or [""]
    example = shlex.split(found["Example"][0]) if found["Example"] and rule.is_shipped else []
    return Description(summary, text, " ".join(found["Source"]), found["Reading"], found["Ours"], example)


def option_name(name: str) -> str:
    return "--" + name.lower().replace("_", "-")


def parameter_help(parameter: Parameter) -> str:
    wanted = parameter.kind.wanted
    default = (
        "Required" if parameter.default is REQUIRED else f"Default: {spoken(parameter.default) or 'none'}"
    )
    return (
        ". ".join(filter(None, (parameter.about.rstrip("."), wanted[0].upper() + wanted[1:], default))) + "."
    )


def rule_data(rule: Rule) -> dict[str, Any]:
    parameters = [
        {"name": name, "about": about, "accepts": kind.wanted, "required": default is REQUIRED}
        | ({} if default is REQUIRED else {"default": default})
        for name, kind, default, about in rule.parameters
    ]
    return {"name": rule.name, **describe(rule)._asdict(), "parameters": parameters}


def rule_text(rule: Rule, worked_example: str, width: int) -> str:
    def wrapped(text: str, first: str = "", rest: str = "") -> str:
        return textwrap.fill(
            text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
        )

    about = describe(rule)
    parts = [
        wrapped(f"{rule.name}: {about.summary}" if about.summary else rule.name),
        *map(wrapped, about.text),
    ]
    if about.source:
        parts.append(wrapped(f"Source: {about.source}"))
    for heading, items in (
        ("Where the source is unclear, we read it so", about.readings),
        ("Our own additions", about.ours),
    ):
        if items:
            parts.append("\n".join([f"{heading}:", *(wrapped(item, "  - ", "    ") for item in items)]))
    if rule.parameters:
        lines = [
            f"  {option_name(item.name)}\n{wrapped(parameter_help(item), ' ' * 6, ' ' * 6)}"
            for item in rule.parameters
        ]
        parts.append("\n".join(["Parameters:", *lines]))
    if worked_example:
        parts.append("Example:\n" + textwrap.indent(worked_example, "  "))
    return "\n\n".join(parts)

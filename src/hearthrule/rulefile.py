"""Loads a user's Python file of rules. This runs code, so only a file that the user names gets here."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule, as_rule, failure, rules_in
from hearthrule.errors import InputError, RuleError, did_you_mean, listing


def load_module(file: str) -> ModuleType:
    path = Path(file).expanduser().absolute()
    spec = spec_from_file_location(f"rule_file_{path.stem}", path)
    if not path.is_file() or spec is None:
        raise InputError(f"There is no file {file}.")
    # Dataclasses look their module up by name, and the file may import its neighbours.
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))  # noqa: S102
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise RuleError(f"{file} failed to load{failure(error, str(path))}") from error
    finally:
        sys.path.remove(str(path.parent))
    return module


def load_rule(file: str, name: str | None) -> Rule:
    """The named function, or the file's only rule."""
    module = load_module(file)
    rules = rules_in(module)
    if not name:
        if len(rules) != 1:
            choices = listing((f"{file}:{found}" for found in rules), "or")
            raise InputError(
                f"Name one rule: {choices}." if rules else f"{file} has no function marked @rule."
            )
        return next(iter(rules.values()))
    if slug(name) in rules:
        return rules[slug(name)]
    if callable(function := vars(module).get(name)):
        return as_rule(function)
    raise InputError(f"{file} has no rule {name}.{did_you_mean(name, rules)}")

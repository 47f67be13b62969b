"""Words an error's remedy for the command line."""

from hearthrule.errors import InputError, Remedy, listing


def advice(remedy: Remedy) -> str:
    if remedy.command:
        return f"{remedy.purpose}, run: hearthrule {remedy.command}"
    option = "--" + remedy.control.replace("_", "-")
    ways = [f"{option} {value}" for value in remedy.values] or [option]
    return f"{remedy.purpose}, add {listing(ways, 'or')}."


def explained(error: InputError) -> str:
    return error.explained(advice)

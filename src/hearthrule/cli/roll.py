"""`hearthrule roll`."""

import click

from hearthrule.api import roll
from hearthrule.cli.options import house_option, json_option
from hearthrule.cli.target_command import GivenTarget, TargetCommand
from hearthrule.cli.terminal import answer_to, say
from hearthrule.dice.tray import Request
from hearthrule.errors import FaceError, listing


@click.command("roll", cls=TargetCommand, short_help="Roll dice or a rule, or enter your own dice for it.")
@click.option(
    "--faces", metavar="12,16", help="Your own dice, in order. Any left out or given as _ are rolled."
)
@click.option("--ask", is_flag=True, help="Ask for each die in turn. A blank answer rolls it.")
@click.option("--seed", type=int, metavar="N", help="Roll the same faces every time.")
@click.option(
    "--decide", multiple=True, metavar="CHOICE", help="A player's decision, where the rule has one."
)
@house_option
@json_option
def command(
    call: GivenTarget,
    faces: str | None,
    ask: bool,
    seed: int | None,
    decide: tuple[str, ...],
    house: str | None,
    as_json: bool,
) -> None:
    """Roll TARGET: dice (4d6kh3), a rule (chase), or a rule of your own (file.py:name).

    `hearthrule roll chase --help` lists a rule's parameters.
    """
    decisions = ask_decision if ask and not decide else decide
    result = roll(
        call.target,
        faces=faces,
        ask=ask_face if ask else None,
        seed=seed,
        decisions=decisions,
        house=house,
        **call.params,
    )
    if as_json:
        from hearthrule.views.data import roll_data, to_json

        say(to_json(roll_data(result)))
    else:
        say(str(result))


def ask_face(request: Request) -> int | None:
    while True:
        try:
            return request.read(answer_to(str(request)))
        except FaceError as error:
            say(str(error), err=True)


def ask_decision(label: str, options: list[str]) -> str:
    from hearthrule.engine.rule.kinds import slug

    while True:
        answer = slug(answer_to(f"{label or 'Choose'} ({listing(options, 'or')})"))
        fitting = [one for one in options if slug(one) == answer] or [
            one for one in options if slug(one).startswith(answer)
        ]
        if len(fitting) == 1 or not answer:
            return fitting[0]

"""Options that several commands share."""

import click

house_option = click.option(
    "--house", metavar="FILE", envvar="HEARTHRULE_HOUSE", help="Your group's house-rules file."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

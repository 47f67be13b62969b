"""`hearthrule serve`."""

import errno
import logging
import secrets
import socket
import webbrowser
from contextlib import closing
from threading import Thread

import click

from hearthrule.campaign.campaign import Campaign
from hearthrule.cli.targets import campaign_file, campaign_option
from hearthrule.cli.terminal import has_blocks, say
from hearthrule.errors import InputError

_USUAL_PORT = 8420


@click.command("serve", short_help="Open the game master's screen and the workbench.")
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help=f"If left out, {_USUAL_PORT}, or any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--share", is_flag=True, help="Let a phone on the same network in, through a QR code.")
@click.option(
    "--rules",
    "rule_files",
    multiple=True,
    metavar="FILE.py",
    help="Add the rules in a Python file of your own.",
)
@campaign_option
def command(port: int | None, no_browser: bool, share: bool, rule_files: tuple[str, ...]) -> None:
    """Serve the page until Ctrl-C. It needs no internet, and only this machine can reach it unless you share it."""
    from waitress.server import create_server

    from hearthrule.web.app import create_app
    from hearthrule.web.workers import MOST_WAITING

    with Campaign(campaign_file()) as campaign:
        path = campaign.path.absolute()
    hosts, key = (_network_addresses(), secrets.token_urlsafe(16)) if share else ([], None)
    with _listening("0.0.0.0" if share else "127.0.0.1", port) as listener:
        tail = f":{listener.getsockname()[1]}/" + (f"?key={key}" if key else "")
        app = create_app(path, rule_files, hosts, key, f"http://{hosts[0]}{tail}" if hosts else None)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            app, sockets=[listener], threads=MOST_WAITING + 4, max_request_body_size=60_000_000
        )
        with closing(app.extensions["hearthrule"]) as site:
            site.workers.warm()
            if share:
                _show_code([f"http://{host}{tail}" for host in hosts])
            else:
                say("Only this machine can reach the page. To let a phone in, add --share.")
            say(f"Hearthrule is at http://127.0.0.1{tail}\nThe campaign is {path}\nCtrl-C stops it.")
            if not no_browser:
                Thread(target=webbrowser.open, args=[f"http://127.0.0.1{tail}"], daemon=True).start()
            server.run()


def _listening(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listening(host, 0)
        raise InputError(
            f"Cannot use port {port or _USUAL_PORT}: {error.strerror}. Try another with --port."
        ) from None


def _network_addresses() -> list[str]:
    """Those of a home network first."""
    import psutil

    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        one.address
        for name, own in psutil.net_if_addrs().items()
        if name in up
        for one in own
        if one.family == socket.AF_INET
    ]
    if not (hosts := [host for host in found if not host.startswith(("127.", "169.254."))]):
        raise InputError("This machine is on no network, so there is nobody to share with.")
    return sorted(hosts, key=lambda host: (not host.startswith("192.168."), not host.startswith("10.")))


def _show_code(addresses: list[str]) -> None:
    import segno

    if has_blocks():
        segno.make(addresses[0]).terminal(compact=True)
    say(
        f"On a phone, scan the code (it is also under Campaign on the page), or open {' or '.join(addresses)}"
    )
    say(
        "Anyone with that address can change the campaign. It is not encrypted, so share only on a network that you trust."
    )

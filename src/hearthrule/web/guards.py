"""Who may reach the page, and what a browser may do with it."""

import secrets
from collections.abc import Collection
from typing import NoReturn
from urllib.parse import urlsplit

from flask import Flask, abort, g, redirect, request
from werkzeug import Response

LOOPBACK = ("localhost", "127.0.0.1", "::1")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def guard(app: Flask, hosts: Collection[str], key: str | None) -> None:
    """With a `key`, nobody gets in without it, on this machine or any other."""

    @app.before_request
    def check() -> Response | None:
        # A name of someone else's that points at this machine would let their page read ours.
        if _host_name(request.headers.get("Host", "")) not in hosts:
            _shut_out("This page answers only at its own address.")
        foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if request.method not in ("GET", "HEAD"):
            if foreign or request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
                abort(403, "Another site tried to change your campaign, and was refused.")
        elif foreign and request.headers.get("Sec-Fetch-Dest") != "document":
            abort(403, "Another site may link to this page, but not load it.")
        # The style and the script hold nothing of the campaign, and the refusal needs them too.
        return _check_key(key) if key and request.endpoint != "static" else None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        # Back can show what a form was answered with only if the browser has kept it.
        response.headers.setdefault(
            "Cache-Control", "private, no-cache" if request.method == "POST" else "no-store"
        )
        return response


def _shut_out(words: str) -> NoReturn:
    g.is_shut_out = True
    abort(403, words)


def _host_name(header: str) -> str | None:
    try:
        return None if "@" in header else urlsplit(f"//{header}").hostname
    except ValueError:
        return None


def _check_key(key: str) -> Response | None:
    # Cookies ignore ports, so two servers on one machine need different names.
    cookie = f"key{request.environ.get('SERVER_PORT', '')}"
    if secrets.compare_digest(request.args.get("key", "").encode(), key.encode()):
        response = redirect("/", 303)
        response.set_cookie(cookie, key, httponly=True, samesite="Lax")
        return response
    if not secrets.compare_digest(request.cookies.get(cookie, "").encode(), key.encode()):
        _shut_out(
            "To get in, scan the code under Campaign on the game master's screen, or open the address there."
        )
    return None

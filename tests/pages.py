"""Uses the page as a browser does, without one."""

import re
from contextlib import contextmanager

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from hearthrule import Campaign, Limits
from hearthrule.web import questions
from hearthrule.web.app import create_app
from hearthrule.web.library import Library
from hearthrule.web.workers import Workers


@contextmanager
def visiting(path, **settings):
    app = create_app(path, **settings)
    app.testing = True
    try:
        yield app.test_client()
    finally:
        app.extensions["hearthrule"].close()


def soup(response):
    # A browser's parser does this to line breaks and NULs first.
    return BeautifulSoup(re.sub("\r\n?", "\n", response.text).replace("\0", "\ufffd"), "html.parser")


def alerts(response):
    """Each error, by the name of its field."""
    found = soup(response).select("[role=alert]")
    return {one.get("id", "")[2:].removesuffix("-error"): one.text for one in found if one.text}


def untouched(form):
    """What a browser sends for a form in which nothing was typed."""
    sent = MultiDict()
    for control in form.select("input[name], select, textarea[name]"):
        if control.name == "select":
            value = (control.select_one("[selected]") or control.option)["value"]
        elif control.name == "textarea":
            value = control.text.removeprefix("\n")
        elif control.get("type") == "file" or (
            control.get("type") == "checkbox" and not control.has_attr("checked")
        ):
            continue
        else:
            value = (
                control["value"] if control.get("type") == "hidden" else control["value"].replace("\n", "")
            )
        sent.add(control["name"], value.replace("\n", "\r\n"))
    return sent


def send(client, address, which="main form", **typed):
    form = soup(client.get(address)).select_one(which)
    sent = untouched(form)
    for name, value in typed.items():
        sent[name] = value(sent[name]) if callable(value) else value
    return client.post(form.get("action", address).partition("#")[0], data=sent, follow_redirects=True)


@contextmanager
def at_once(campaign, monkeypatch):
    """The page with its odds worked out in this process, and its charts described but not drawn."""
    library = Library(())
    monkeypatch.setattr(questions, "chart_svg", lambda *_, **__: "<svg></svg>")
    monkeypatch.setattr(
        Workers, "ask", lambda _, question, asker="": questions.answer(question, reader, library, Limits(1))
    )
    with Campaign(campaign.store.path) as reader, visiting(campaign.store.path) as client:
        yield client

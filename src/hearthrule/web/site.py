"""What every route has to hand."""

import secrets
import threading
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from flask import current_app, redirect, render_template, request, send_file
from werkzeug import Response

from hearthrule.campaign.actions import actions
from hearthrule.campaign.campaign import Campaign, Guard, StaleError
from hearthrule.campaign.decisions import UndecidedError
from hearthrule.campaign.journal import Entry
from hearthrule.errors import InputError
from hearthrule.readers.files import within_limit
from hearthrule.web.forms import Form, guard_of_request
from hearthrule.web.library import Library
from hearthrule.web.workers import Answerer, Workers

Page = Response | tuple[str, int]


class Site:
    def __init__(self, path: Path, rule_files: Sequence[str], share_address: str | None) -> None:
        self.path = path
        self.library = Library(rule_files)
        self.workers: Answerer = Workers(path, rule_files)
        self.share_address = share_address
        self._local = threading.local()
        self._opened: list[Campaign] = []

    @property
    def campaign(self) -> Campaign:
        """Each thread has its own connection."""
        if not hasattr(self._local, "campaign"):
            guests = [rule for key, rule in self.library.from_files.items() if key not in actions()]
            self._local.campaign = Campaign(self.path, guests)
            self._opened.append(self._local.campaign)
        found: Campaign = self._local.campaign
        return found

    def close(self) -> None:
        self.workers.close()
        for campaign in self._opened:
            campaign.store.close()


def site() -> Site:
    found: Site = current_app.extensions["hearthrule"]
    return found


def page(template: str, form: Form | None = None, **context: Any) -> tuple[str, int]:
    """Call this inside `campaign.look()`, so that the revision is that of the state shown."""
    store = site().campaign.store
    done = request.args.get("done", "")
    context |= {
        "form": form,
        "revision": store.revision(),
        "view": secrets.token_hex(8),
        "to_undo": store.to_undo(),
        "to_redo": store.to_redo(),
        "done": store.entry(int(done)) if done.isdecimal() and len(done) < 18 else None,
    }
    return render_template(
        template, **context
    ), 422 if form is not None and form.has_errors and request.method == "POST" else 200


def submit(
    form: Form, change: Callable[[Guard], Entry], then: str, blame: Callable[[InputError], None] | None = None
) -> Response | None:
    """Make the change and go on to `then`, so that a reload repeats nothing. Or put the error in the form."""
    if request.method != "POST" or form.has_errors:
        return None
    try:
        entry = change(guard_of_request())
    except UndecidedError:
        raise
    except StaleError as error:
        form.error = str(error)
    except InputError as error:
        (blame or form.blame)(error)
    else:
        return redirect(
            then if then == "/" else f"{then}{'&' if '?' in then else '?'}done={entry.number}", 303
        )
    return None


def seed_of_request() -> int:
    """The same whenever one view's form is sent, so that a decision finds the dice as they fell."""
    return int.from_bytes(
        sha256(f"{request.form.get('view')} {request.path}".encode(errors="replace")).digest()
    )


def ask_decision(asked: UndecidedError) -> tuple[str, int]:
    with site().campaign.look():
        return page("decide.html", asked=asked)


def brought(what: str) -> tuple[bytes, str]:
    """The upload or the pasted text. An upload's name gives its format, and is never used as a path."""
    upload, pasted = request.files.get("file"), request.form.get("text", "")
    if upload and upload.filename and pasted.strip():
        raise InputError("Either choose a file or paste, not both.")
    if upload and upload.filename:
        return within_limit(upload.read(), upload.filename), upload.filename
    if not pasted.strip():
        raise InputError(f"Choose a file, or paste {what}.")
    return pasted.encode(), "Pasted.txt"


def download(data: Any, name: str) -> Response:
    return send_file(data, as_attachment=True, download_name=name, max_age=0, etag=False)

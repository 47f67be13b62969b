"""What routes answer with: a page, a change and where it leads, or a download."""

import secrets
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from flask import redirect, render_template, request, send_file
from werkzeug import Response

from hearthrule.campaign.campaign import Guard, StaleError
from hearthrule.campaign.decisions import UndecidedError
from hearthrule.campaign.journal import Entry
from hearthrule.errors import InputError
from hearthrule.readers.files import within_limit
from hearthrule.web.forms import Form, guard_of_request
from hearthrule.web.resources import resources

Page = Response | tuple[str, int]


def page(template: str, form: Form | None = None, **context: Any) -> tuple[str, int]:
    """Call this inside `campaign.look()`, so that the revision is that of the state shown."""
    store = resources().campaign.store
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
    with resources().campaign.look():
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

"""Copies of the campaign. One that is kept in a browser has no other, so its page asks for them."""

from datetime import UTC, datetime, timedelta
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, abort, request
from werkzeug import Response

from hearthrule.errors import plural
from hearthrule.web.pages import Page, download
from hearthrule.web.resources import resources

routes = Blueprint("backups", __name__)

IS_LASTING = "hearthrule.is_lasting"
"""Only a request in a browser has this in its environment: whether the browser has agreed to keep its storage."""

_COPIES = ("/campaign/campaign.json", "/campaign/campaign.hearthrule")
_MOST_CHANGES = 100
_LONGEST = timedelta(days=3)


class Keeping(NamedTuple):
    is_lasting: bool
    unsaved: int
    """How many changes are in no download."""
    since: datetime | None
    """When the first of them was made."""

    @property
    def is_overdue(self) -> bool:
        return self.unsaved >= _MOST_CHANGES or bool(self.since and datetime.now(UTC) - self.since > _LONGEST)

    @property
    def words(self) -> str:
        since = f", since {self.since.day} {self.since:%B}" if self.since else ""
        return f"No download is known to hold its last {plural(self.unsaved, 'change')}{since}."


@routes.get("/campaign/campaign.hearthrule")
def own_file() -> Page:
    data = resources().campaign.store.copy() or abort(404, "There is no campaign yet.")
    return download(BytesIO(data), "campaign.hearthrule")


@routes.app_template_global()
def browser_keeping() -> Keeping | None:
    if IS_LASTING not in request.environ:
        return None
    store = resources().campaign.store
    copied = int(_note().read_text("utf-8")) if _note().exists() else 0
    first = store.entry(copied + 1)
    try:
        since = datetime.fromisoformat(first.at).astimezone() if first else None
    except ValueError:  # An export may have been written by hand.
        since = None
    return Keeping(request.environ[IS_LASTING], store.revision() - copied, since)


@routes.after_app_request
def note_a_copy(response: Response) -> Response:
    """A file that has just been loaded is a copy too. A campaign that was set aside may never have had one."""
    is_loaded = request.endpoint == "records.restore" and response.status_code == 303
    is_downloaded = request.path in _COPIES and response.status_code == 200
    if IS_LASTING in request.environ and (is_loaded or is_downloaded):
        copied = 0 if "kept" in request.form else resources().campaign.store.revision()
        _note().write_text(str(copied), "utf-8")
    return response


def _note() -> Path:
    return resources().path.with_suffix(".copied")

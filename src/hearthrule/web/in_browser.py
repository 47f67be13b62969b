"""The page with no server. `shell/worker.js` runs this under Pyodide, and hands it each request.

A browser has two such workers. The quick one gives up a request that asks for odds, and the slow one starts it again.
The script stores what a request wrote only if it ran to its end, so to give one up is always safe.
"""

import importlib
import secrets
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import FileSystemBytecodeCache
from werkzeug.test import EnvironBuilder, run_wsgi_app

from hearthrule.errors import InputError
from hearthrule.views.grid import Spec
from hearthrule.views.render import painter
from hearthrule.web.app import create_app
from hearthrule.web.backups import IS_LASTING
from hearthrule.web.draft_questions import DraftQuestion
from hearthrule.web.questions import Question
from hearthrule.web.resources import Resources
from hearthrule.web.workers import SECONDS, reply

COMPILED = Path(__file__).with_name("compiled")
"""The templates, as the site's build compiled them."""


class _GivenUp(BaseException):
    """Not an `Exception`, so that neither Flask nor a rule catches it. It holds what the script is told."""

    def __init__(self, **why: object) -> None:
        self.why = why


class _Answerer:
    def __init__(self, resources: Resources, is_stopped: Callable[[], bool] | None, refusal: str) -> None:
        self._site, self._is_stopped, self._refusal = resources, is_stopped, refusal

    def ask(self, question: Question | DraftQuestion, asker: str = "") -> Any:
        if self._refusal:
            raise InputError(self._refusal)
        if not self._is_stopped:
            raise _GivenUp(slow={"asker": asker, "seconds": SECONDS})
        return reply(question, self._site.campaign, self._site.library, SECONDS / 6, self._stop_if_told)

    def close(self) -> None:
        """It has nothing open."""

    def _stop_if_told(self, _activity: str, _share: float | None) -> None:
        if self._is_stopped and self._is_stopped():
            raise _GivenUp(stopped=True)


class _Painter:
    """Python cannot wait for Vega or a canvas, so it leaves a mark for each chart, and the script draws them after."""

    def __init__(self) -> None:
        self.charts: dict[str, str] = {}
        self.ending = ""

    def chart(self, spec: Spec) -> str:
        mark = f"chart{secrets.token_hex(16)}"
        self.charts[mark] = msgspec.json.encode(spec).decode()
        return mark

    def picture(self, svg: str, ending: str) -> bytes:
        self.ending = ending
        return svg.encode()


class _Packs:
    """The last finder of modules. It has the script fetch a library, outside the time allowed for any odds."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = set(names)

    def find_spec(self, name: str, *_: object) -> None:
        if name in self.names:
            raise _GivenUp(needs=name)


class Home:
    def __init__(self, path: str, packs: Collection[str]) -> None:
        self.app = create_app(Path(path))
        self.app.jinja_env.bytecode_cache = FileSystemBytecodeCache(str(COMPILED))
        self._site: Resources = self.app.extensions["hearthrule"]
        self._packs = _Packs(packs)
        sys.meta_path.append(self._packs)

    def answer(
        self,
        method: str,
        address: str,
        headers: dict[str, str],
        body: bytes,
        is_lasting: bool,
        is_stopped: Callable[[], bool] | None,
        refusal: str,
    ) -> dict[str, object]:
        """Only the slow worker has `is_stopped`. With a `refusal`, that is the answer to any question of odds."""
        self._site.workers = _Answerer(self._site, is_stopped, refusal)
        painter.set(drawn := _Painter())
        path, _, query = address.partition("?")
        request = EnvironBuilder(path, None, query, method, headers=headers.items(), data=bytes(body))
        try:
            pieces, status, sent = run_wsgi_app(
                self.app, request.get_environ() | {IS_LASTING: is_lasting}, buffered=True
            )
        except _GivenUp as given_up:
            return given_up.why
        return {
            "status": int(status[:3]),
            "headers": {name.lower(): value for name, value in sent if name != "Content-Length"},
            "body": b"".join(pieces),
            "charts": drawn.charts,
            "picture": drawn.ending,
        }

    def take_in(self, name: str) -> None:
        """Once the script has fetched what a request needed. If the import fails, the request will meet that too."""
        self._packs.names.discard(name)
        with suppress(ImportError, _GivenUp):
            importlib.import_module(name)

    def let_go(self) -> None:
        """Before the script puts another campaign file in this one's place."""
        self._site.close()

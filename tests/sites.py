"""The site in a browser that keeps its data on disk, as a user's does."""

from pathlib import Path

import pytest
from screens import QUIET, Screen, chromium
from serving import built_site, hosted


@pytest.fixture
def host():
    with hosted(built_site()) as found:
        yield found


@pytest.fixture
def profile(browser, tmp_path):
    settings = {"executable_path": chromium(), "args": QUIET, "viewport": {"width": 390, "height": 844}}
    with browser.browser_type.launch_persistent_context(tmp_path / "profile", **settings) as context:
        yield context


def tab_at(profile, host, path=""):
    screen = Screen(profile, f"{host.address}#/")
    screen.go(path)
    return screen


@pytest.fixture
def table(profile, host):
    screen = tab_at(profile, host)
    screen.press("Start the demo")
    return screen


def note(screen, text):
    screen.go("do/note")
    screen.fill({"Text": text})
    screen.press("Note")


def downloaded(screen, name):
    with screen.page.expect_download() as download:
        screen.page.get_by_role("link", name=name).first.click()
    return Path(download.value.path())

import shlex

import pytest
from campaigns import pick
from click.testing import CliRunner

from hearthrule import Campaign
from hearthrule.campaign.demo import start_demo
from hearthrule.cli import commands


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("HEARTHRULE_CAMPAIGN", str(tmp_path / "usual.hearthrule"))
    monkeypatch.delenv("HEARTHRULE_HOUSE", raising=False)

    def run(line, status=0, **settings):
        result = CliRunner().invoke(
            commands, shlex.split(line), prog_name="hearthrule", catch_exceptions=False, **settings
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def demo(tmp_path):
    with Campaign(tmp_path / "demo.hearthrule") as campaign:
        campaign.change("demo", start_demo)
        yield campaign


@pytest.fixture
def basic(demo):
    pick(demo, all="basic")
    return demo

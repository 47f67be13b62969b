import shlex

import pytest
from click.testing import CliRunner

from hearthrule.cli import commands


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(line, status=0, **settings):
        result = CliRunner().invoke(
            commands, shlex.split(line), prog_name="hearthrule", catch_exceptions=False, **settings
        )
        assert result.exit_code == status, result.output
        return result

    return run

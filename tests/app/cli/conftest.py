import json

import pytest
from click.testing import CliRunner

from citewell.app.cli.main import cli
from citewell.core.models.loader import Loader


@pytest.fixture
def run(engine, folder, monkeypatch):
    """Runs a command in the folder, with fake models. With --json, it returns a value a line."""
    for name in ("encoder", "query_encoder", "reranker", "generator", "checker"):
        method = getattr(Loader, name).__get__(engine.loader)
        monkeypatch.setattr(Loader, name, staticmethod(method))
    monkeypatch.chdir(folder)

    def run(*arguments, status=0, typed=None):
        result = CliRunner().invoke(cli, list(map(str, arguments)), typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        if "--json" not in arguments:
            return result.output
        values = [json.loads(line) for line in result.stdout.splitlines()]
        return values[0] if len(values) == 1 else values

    return run

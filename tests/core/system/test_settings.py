import json

import pytest

from citewell.core.system import settings


def test_saving_keeps_keys_that_this_release_does_not_know(tmp_path):
    (tmp_path / "settings.json").write_text('{"version": 7, "future": [1], "theme": "dark"}')
    settings.save(tmp_path, knowledge_base="work")
    assert settings.load(tmp_path) == settings.Settings(knowledge_base="work", theme="dark")
    assert json.loads((tmp_path / "settings.json").read_text())["future"] == [1]


@pytest.mark.parametrize("damaged", [b"", b"[1]", b'{"theme": 3}', b"\xff\xfe{"])
def test_damaged_settings_mean_the_defaults(tmp_path, damaged):
    (tmp_path / "settings.json").write_bytes(damaged)
    assert settings.load(tmp_path) == settings.Settings()

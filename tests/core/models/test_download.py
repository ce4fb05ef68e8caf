"""Downloads, from a stand-in for the hub on the loopback address."""

import hashlib
import json
import shutil
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from citewell.core.errors import CancelledError, ModelError
from citewell.core.models import catalog, checksums, download
from citewell.core.models.catalog import ModelSpec
from citewell.core.progress import SILENT
from tests.fakes.progress import CancelsAt

WEIGHTS = bytes(range(256)) * 20_000
FILES = {
    "config.json": b"{}",
    "model.safetensors": WEIGHTS,
    "pytorch_model.bin": b"unwanted",
    "tokenizer.json": b"{ }",
}
SPEC = ModelSpec("tiny", "maker/tiny")
MAIN, PINNED = "a" * 40, "b" * 40


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._reply()

    def do_GET(self):
        body = self._reply()
        if self.path.endswith("safetensors"):
            body = self.server.spoil(body)
        with suppress(ConnectionError):
            self.wfile.write(body)

    def _reply(self):
        files, path = self.server.files, self.path
        listing = {"id": "maker/tiny", "siblings": [{"rfilename": name} for name in files]}
        whole = files.get(path.split("/", 5)[-1], json.dumps(listing).encode())
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.ranges else 0
        if self.command == "GET" and whole == WEIGHTS:
            self.server.starts.append(start)
        status, code = self.server.failure or (206 if start else 200, "")
        if "maker/tiny" not in path:
            status, code = 404, "RepoNotFound"
        elif PINNED in path and not self.server.has_pinned:
            status, code = 404, "RevisionNotFound"
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("Content-Length", str(len(whole) - start))
        self.send_header("ETag", f'"{hashlib.sha256(whole).hexdigest()}"')
        self.send_header("X-Repo-Commit", PINNED if PINNED in path else MAIN)
        self.end_headers()
        return whole[start:]

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.starts, server.ranges, server.spoil = [], True, lambda body: body
        server.files, server.failure, server.has_pinned = dict(FILES), None, True
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
    huggingface_hub.close_session()


def test_a_model_is_downloaded_once_and_then_needs_no_network(hub, monkeypatch):
    folder = download.fetch(SPEC, SILENT)
    assert {p.name for p in folder.iterdir()} == set(FILES) - {"pytorch_model.bin"}
    assert (folder / "model.safetensors").read_bytes() == WEIGHTS
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert (download.fetch(SPEC, SILENT), hub.starts) == (folder, [0])


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cancelled_download_resumes_where_the_server_allows(hub, ranges):
    hub.ranges = ranges
    with pytest.raises(CancelledError):
        download.fetch(SPEC, CancelsAt("Downloading", done=2))
    assert download.local_folder(SPEC) is None
    assert (download.fetch(SPEC, SILENT) / "model.safetensors").read_bytes() == WEIGHTS
    assert (hub.starts[1] >= 2_000_000) == ranges


def test_the_person_hears_of_a_download_before_it_starts(hub):
    with pytest.raises(CancelledError):
        download.fetch(SPEC, CancelsAt("tiny must be downloaded"))
    assert hub.starts == []


def test_a_connection_that_keeps_dropping_still_gets_there(hub):
    hub.spoil = lambda body: body[:1_000_000]
    assert (download.fetch(SPEC, SILENT) / "model.safetensors").read_bytes() == WEIGHTS


def test_a_connection_that_stays_lost_ends_in_advice(hub):
    hub.spoil = lambda body: b""
    with pytest.raises(ModelError, match="resumes where it stopped"):
        download.fetch(SPEC, SILENT)


def test_damaged_weights_are_discarded(hub):
    hub.spoil = lambda body: body[::-1]
    with pytest.raises(ModelError, match="damaged"):
        download.fetch(SPEC, SILENT)
    hub.spoil = lambda body: body
    assert (download.fetch(SPEC, SILENT) / "model.safetensors").read_bytes() == WEIGHTS


def test_a_missing_model_while_offline_names_the_fix(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match=r"isn't on this computer.*Connect to the internet"):
        download.fetch(SPEC, SILENT)


@pytest.mark.parametrize("name", ["maker/absent", "flan-t5-bsae", "/no/such/folder", "a b"])
def test_an_unknown_model_points_to_the_list(hub, name):
    with pytest.raises(ModelError, match="citewell models list"):
        download.fetch(ModelSpec(name, name), SILENT)


def zero(file):
    file.write_bytes(bytes(file.stat().st_size))


@pytest.mark.parametrize("name", ["model.safetensors", "config.json"])
@pytest.mark.parametrize("has_links", [True, False])
def test_a_damaged_file_is_never_loaded_and_is_mended_when_the_hub_is_there(
    hub, monkeypatch, name, has_links
):
    file = download.fetch(SPEC, SILENT) / name
    if not has_links:
        file.resolve().replace(file)
    zero(file)
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        with pytest.raises(ModelError, match=r"is damaged.*citewell models download tiny"):
            download.fetch(SPEC, SILENT)
    assert (download.fetch(SPEC, SILENT) / name).read_bytes() == FILES[name]


def test_a_damaged_blob_is_not_linked_again_after_its_folder_is_deleted(hub):
    folder = download.fetch(SPEC, SILENT)
    zero(folder / "model.safetensors")
    shutil.rmtree(folder)
    assert (download.fetch(SPEC, SILENT) / "model.safetensors").read_bytes() == WEIGHTS


def test_a_model_that_was_downloaded_with_no_record_is_checked_too(hub):
    zero(download.fetch(SPEC, SILENT) / "model.safetensors")
    shutil.rmtree(constants.HF_ASSETS_CACHE)
    assert (download.fetch(SPEC, SILENT) / "model.safetensors").read_bytes() == WEIGHTS


def test_only_a_thorough_check_reads_a_file_that_looks_unchanged(hub, monkeypatch):
    monkeypatch.setattr(checksums, "_stamp", lambda file: [0])
    zero(download.fetch(SPEC, SILENT) / "model.safetensors")
    download.fetch(SPEC, SILENT)
    assert hub.starts == [0]
    assert (
        download.fetch(SPEC, SILENT, thorough=True) / "model.safetensors"
    ).read_bytes() == WEIGHTS


def test_a_small_file_is_checked_by_its_git_hash(tmp_path):
    (tmp_path / "a").write_bytes(b"hello\n")
    assert checksums.matches(tmp_path / "a", "ce013625030ba8dba906f756967f9e9ca394464a")
    assert not checksums.matches(tmp_path / "a", "0" * 40)


@pytest.mark.parametrize(("has_pinned", "revision"), [(True, PINNED), (False, MAIN)])
def test_the_pinned_revision_is_taken_where_the_hub_has_it(hub, monkeypatch, has_pinned, revision):
    monkeypatch.setattr(download, "_revisions", lambda: {SPEC.source: PINNED})
    hub.has_pinned = has_pinned
    assert download.fetch(SPEC, SILENT).name == revision
    assert download.is_cached(SPEC.source)


def test_a_copy_from_before_the_pin_stays_in_use(hub, monkeypatch):
    folder = download.fetch(SPEC, SILENT)
    monkeypatch.setattr(download, "_revisions", lambda: {SPEC.source: PINNED})
    assert (download.fetch(SPEC, SILENT), hub.starts) == (folder, [0])


def test_every_tested_preset_is_pinned():
    presets = *catalog.encoders(), *catalog.generators(), *catalog.defaults("careful")
    assert {each.source for each in presets if each.tested} <= set(download._revisions())


def test_without_links_a_file_is_stored_once_and_fetched_once(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_SYMLINKS", True)
    zero(download.fetch(SPEC, SILENT) / "config.json")
    folder = download.fetch(SPEC, SILENT)
    large = [p for p in folder.parent.parent.rglob("*") if p.stat().st_size == len(WEIGHTS)]
    assert (large, hub.starts) == ([folder / "model.safetensors"], [0])


def test_older_sharded_weights_are_fetched_and_all_are_needed(hub):
    shards = {f"pytorch_model-0000{n}-of-00002.bin": bytes([n]) for n in (1, 2)}
    index = json.dumps({"weight_map": {name: name for name in shards}}).encode()
    del hub.files["model.safetensors"], hub.files["pytorch_model.bin"]
    hub.files |= {**shards, "pytorch_model.bin.index.json": index}
    folder = download.fetch(SPEC, SILENT)
    assert {path.name for path in folder.iterdir()} == set(hub.files)
    (folder / max(shards)).unlink()
    assert download.local_folder(SPEC) is None


def test_an_encoders_modules_come_with_it_and_other_runtimes_do_not(hub):
    wanted = ["modules.json", "1_Pooling/config.json", "2_Dense/pytorch_model.bin"]
    hub.files |= {name: name.encode() for name in (*wanted, "onnx/config.json")}
    folder = download.fetch(SPEC, SILENT)
    assert [(folder / name).read_text() for name in wanted] == wanted
    assert not (folder / "onnx").exists()


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ((401, "GatedRepo"), "gated. Accept its terms"),
        ((429, ""), "limiting your downloads"),
        ((503, ""), "out of order"),
    ],
)
def test_each_refusal_by_the_hub_has_its_own_advice(hub, failure, advice):
    hub.failure = failure
    with pytest.raises(ModelError, match=advice):
        download.fetch(SPEC, SILENT)


def test_a_proxy_that_the_client_cannot_speak_to_is_named(hub, monkeypatch):
    huggingface_hub.close_session()
    monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{hub.server_port}")
    with pytest.raises(ModelError, match="socks5://HOST:PORT"):
        download.fetch(SPEC, SILENT)


def test_where_downloads_are_forbidden_only_what_is_here_is_used(hub):
    with download.forbidden(), pytest.raises(ModelError, match="citewell models download tiny"):
        download.fetch(SPEC, SILENT)
    assert hub.starts == []
    folder = download.fetch(SPEC, SILENT)
    with download.forbidden():
        assert download.fetch(SPEC, SILENT) == folder

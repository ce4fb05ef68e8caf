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
from citewell.core.models import checksums, download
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
        listing = {"id": "maker/tiny", "siblings": [{"rfilename": name} for name in FILES]}
        whole = FILES.get(self.path.rpartition("/")[2], json.dumps(listing).encode())
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.ranges else 0
        if self.command == "GET" and whole == WEIGHTS:
            self.server.starts.append(start)
        self.send_response(404 if "maker/tiny" not in self.path else 206 if start else 200)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.send_header("Content-Length", str(len(whole) - start))
        self.send_header("ETag", f'"{hashlib.sha256(whole).hexdigest()}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return whole[start:]

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.starts, server.ranges, server.spoil = [], True, lambda body: body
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

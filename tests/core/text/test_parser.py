import subprocess
import sys

import pytest

from citewell.core.errors import CancelledError, UnreadableFileError
from citewell.core.progress import Silent
from citewell.core.records.documents import Chunk
from citewell.core.text.parser import Parser
from tests.core.text.reading import sentences
from tests.fakes.files import write, write_pdf

# The real worker, with a reader that does what its file's name says.
MISBEHAVING = """
import os, time
from citewell.core.records.documents import Notice
from citewell.core.text import worker

def extract(source):
    print("chatter from a library", flush=True)
    yield Notice(str(os.getpid()))
    if source.path.stem == "crash":
        os._exit(1)
    if source.path.stem == "hang":
        time.sleep(600)
    if source.path.stem == "swell":
        held = b"x" * 200 * 2**20
        time.sleep(600)

worker.extract = extract
worker.main()
"""
COMMAND = (sys.executable, "-c", MISBEHAVING)


class Recorder(Silent):
    def __init__(self):
        self.reports = []

    def report(self, stage, done=0, total=0):
        self.reports.append((stage, done, total))


class Cancelling(Silent):
    def check(self):
        raise CancelledError


@pytest.fixture
def parser():
    with Parser() as opened:
        yield opened


@pytest.fixture
def note(tmp_path):
    return write(tmp_path / "my nöte.TXT", "The lease ends in March.")


def test_a_file_comes_back_as_chunks(parser, note):
    assert list(parser.parse(note)) == [Chunk("The lease ends in March.", end=24)]


def test_each_page_is_reported(parser, tmp_path):
    progress = Recorder()
    list(parser.parse(write_pdf(tmp_path / "a.pdf", ["One.", "Two."]), progress=progress))
    assert progress.reports == [("Reading", 1, 2), ("Reading", 2, 2)]


def test_a_broken_file_fails_alone(parser, tmp_path, note):
    with pytest.raises(UnreadableFileError, match="PDF is damaged"):
        list(parser.parse(write(tmp_path / "a.pdf", "%PDF-1.4 and no more")))
    assert len(list(parser.parse(note))) == 1


def test_one_child_serves_every_file(note):
    with Parser(command=COMMAND) as parser:
        assert list(parser.parse(note)) == list(parser.parse(note))


def test_a_crash_fails_one_file_and_a_new_child_takes_the_next(tmp_path, note):
    with Parser(command=COMMAND) as parser:
        before = list(parser.parse(note))
        with pytest.raises(UnreadableFileError, match="crashed"):
            list(parser.parse(write(tmp_path / "crash.txt", "x")))
        assert list(parser.parse(note)) not in ([], before)


def test_a_hang_fails_at_the_time_limit(tmp_path):
    with (
        Parser(0.3, COMMAND) as parser,
        pytest.raises(UnreadableFileError, match=r"over 0\.3 seconds"),
    ):
        list(parser.parse(write(tmp_path / "hang.txt", "x")))


def test_a_file_that_takes_too_much_memory_fails_alone(tmp_path, note):
    with Parser(command=COMMAND, most_bytes=150 * 2**20) as parser:
        with pytest.raises(UnreadableFileError, match="over 150 MB of memory"):
            list(parser.parse(write(tmp_path / "swell.txt", "x")))
        assert len(list(parser.parse(note))) == 1


def test_the_parser_works_after_a_cancel(parser, note):
    with pytest.raises(CancelledError):
        list(parser.parse(note, progress=Cancelling()))
    assert len(list(parser.parse(note))) == 1


def test_an_abandoned_file_leaks_nothing_into_the_next(parser, tmp_path, note):
    abandoned = parser.parse(write(tmp_path / "long.txt", "\n\n".join(sentences(4000))))
    next(abandoned)
    following = parser.parse(note)
    assert next(following).text == "The lease ends in March."
    abandoned.close()
    assert list(following) == []


def test_the_child_ends_when_its_parent_is_killed(tmp_path):
    # The child is given the parent's output pipe, which closes only when both have gone.
    script = f"""
import pathlib, subprocess, sys, time
from citewell.core.text.parser import Parser
start = subprocess.Popen
subprocess.Popen = lambda *command, **options: start(*command, **options | dict(stderr=sys.stdout))
reading = Parser(command={COMMAND!r}).parse(pathlib.Path(sys.argv[1]))
print(next(reading).message, flush=True)
time.sleep(600)
"""
    command = [sys.executable, "-c", script, write(tmp_path / "hang.txt", "x")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip().isdigit()
        parent.kill()
        assert parent.communicate(timeout=30)[0] == b""


def test_the_parent_loads_no_format_library(note):
    script = """
import pathlib, sys
from citewell.core.text.parser import Parser
with Parser() as parser:
    list(parser.parse(pathlib.Path(sys.argv[1])))
heavy = "PIL PySide6 lxml markdown_it numpy pypdfium2 selectolax torch".split()
print([name for name in heavy if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script, note], text=True) == "[]\n"

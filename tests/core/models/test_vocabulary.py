import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import psutil
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from citewell.core.models import vocabulary


@pytest.fixture
def definition():
    words = models.WordLevel({"?": 0, "gate": 1, "大阪": 2}, "?")
    tokenizer = Tokenizer(words)
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer.to_str()


def test_a_workers_large_vocabulary_works_alike_in_a_child_that_ends_with_it(
    definition, monkeypatch
):
    monkeypatch.setattr(vocabulary, "_LARGE", 10)
    before = set(psutil.Process().children())
    here = vocabulary.build(definition)
    with ThreadPoolExecutor(1) as worker:
        apart = worker.submit(vocabulary.build, definition).result()
    (child,) = set(psutil.Process().children()) - before
    with pytest.raises(OverflowError):
        apart.decode([-1])
    assert apart.encode("大阪 gate cat") == here.encode("大阪 gate cat") == [2, 1, 0]
    assert apart.decode([2, 1]) == "大阪 gate"
    del apart
    gc.collect()
    assert not child.is_running()


def test_a_child_that_has_died_is_started_again(definition):
    apart = vocabulary.VocabularyInChild(definition)
    apart._child.kill()
    apart._child.wait()
    assert apart.encode("gate") == [1]


def test_an_interrupted_call_does_not_leave_its_reply_for_the_next(definition, monkeypatch):
    apart = vocabulary.VocabularyInChild(definition)
    with monkeypatch.context() as patch:
        patch.setattr(pickle, "load", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            apart.encode("大阪")
    assert apart.encode("gate") == [1]

import gc

import psutil
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from citewell.core.errors import ModelError
from citewell.core.models import vocabulary


@pytest.fixture
def definition():
    words = models.WordLevel({"?": 0, "gate": 1, "大阪": 2}, "?")
    tokenizer = Tokenizer(words)
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer.to_str()


def test_a_large_vocabulary_works_alike_in_a_child_that_ends_with_it(definition, monkeypatch):
    here, before = vocabulary.build(definition), set(psutil.Process().children())
    monkeypatch.setattr(vocabulary, "_LARGE", 10)
    apart = vocabulary.build(definition)
    (child,) = set(psutil.Process().children()) - before
    with pytest.raises(OverflowError):
        apart.decode([-1])
    assert apart.encode("大阪 gate cat") == here.encode("大阪 gate cat") == [2, 1, 0]
    assert (apart.decode([2, 1]), apart.definition()) == ("大阪 gate", here.definition())
    del apart
    gc.collect()
    assert not child.is_running()


def test_a_child_that_has_died_is_reported_in_plain_words(definition):
    apart = vocabulary.VocabularyInChild(definition)
    apart._child.kill()
    apart._child.wait()
    with pytest.raises(ModelError, match="Start Citewell again"):
        apart.encode("gate")

import json

import pytest

from citewell.app.cli import train
from tests.fakes import school

GOOD = json.dumps({"question": "Who?", "answers": ["Ann"]})


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", (), "holds no questions"),
        (f"{GOOD}\n\n{{broken\n", (), "pairs.jsonl, line 3: Each line must be"),
        (f'{GOOD}\n{{"question": "Why?"}}', (), 'line 2: It has no "answers"'),
        (f"{GOOD}\n" * 30, (), "line 30: The pairs end here, after 1 different question"),
        (GOOD, ("--task", "check"), "line 1: The answer is 'Ann'"),
        (json.dumps({"question": "Who?", "answer": "x" * 2001}), (), "line 1: An answer is over"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(run, folder, engine, text, flags, message):
    (folder / "pairs.jsonl").write_text(text)
    assert message in run("train", "pairs.jsonl", "--out", "model", *flags, status=1)
    assert (engine.loader.loaded, (folder / "model").exists()) == ([], False)


def test_a_folder_with_other_files_is_left_alone(run, folder):
    school.write_pairs(folder / "pairs.jsonl")
    assert "holds other files" in run("train", "pairs.jsonl", "--out", ".", status=1)


@pytest.mark.parametrize("flag", ["--max-minutes", "--pace"])
@pytest.mark.parametrize("value", ["0", "nan", "inf"])
def test_a_number_that_is_no_amount_is_wrong_usage(run, flag, value):
    assert flag in run(train.command.name, "pairs.jsonl", "--out", "m", flag, value, status=2)

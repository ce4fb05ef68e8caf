import pytest

from citewell.core.text.choices import with_choices_gathered
from citewell.core.text.parts import Block


def gathered(*texts):
    return [block.text for block in with_choices_gathered(map(Block, texts))]


@pytest.mark.parametrize(
    ("texts", "text"),
    [
        (
            ["Type: [ ] Junior [ ] Adult [selected] Family"],
            "Type: Family (not selected: Junior, Adult)",
        ),
        (["Smoker? Yes [ ] No [selected]"], "Smoker? No (not selected: Yes)"),
        (["[selected] Tea", "[ ] Milk", "[selected] Jam"], "Tea, Jam (not selected: Milk)"),
        (["Pets: [ ] Yes [selected] No; Age: 4"], "Pets: No (not selected: Yes); Age: 4"),
    ],
)
def test_what_was_chosen_comes_first(texts, text):
    assert gathered(*texts) == [text]


@pytest.mark.parametrize(
    "texts",
    [
        ["[ ] Tea", "[ ] Milk"],
        ["- [selected] Sign", "- [ ] Pay"],
        ["[selected] I agree"],
        ["Smoker: [ ] Yes [selected] No Driver: [selected] Yes [ ] No"],
    ],
    ids=["none chosen", "tasks", "one box", "two questions"],
)
def test_other_boxes_stay_where_they_are(texts):
    assert gathered(*texts) == texts

import pytest

from citewell.core.records.answers import Citation
from citewell.core.retrieval import quoting

NOTE = """\
Ask your doctor early. The note must give:

- The date of birth
- A diagnosis
- How long care is needed

Notes are filed with payroll. Late notes delay your wages by a month.
"""
LEAD = "The note must give:"


@pytest.mark.parametrize(
    ("quotation", "meant"),
    [
        ("notes get filed with payroll", ["Notes are filed with payroll."]),
        (
            "Ask your doctor early... late notes delay wages",
            ["Ask your doctor early.", "Late notes delay your wages by a month."],
        ),
        ("A diagnosis", [LEAD, "- A diagnosis"]),
        (LEAD, [LEAD, "- The date of birth", "- A diagnosis", "- How long care is needed"]),
        ("Bring flowers, grapes and a card to the doctor", []),
        ("", []),
    ],
)
def test_a_loose_quotation_leads_to_whole_sentences_and_their_lists(shelf, quotation, meant):
    shelf.put("note.md", NOTE)
    passages = [Citation(each, 0.0, 1.0) for each in shelf.passages()]
    assert [each.text for each in quoting.meant_by(quotation, passages)] == meant

import pytest

from citewell.core.understanding.errands import errand_of, is_wording


@pytest.mark.parametrize(
    ("question", "job", "subjects", "documents"),
    [
        ("whats on slide 9 of the onboarding deck", "look_up", (), ("the onboarding deck",)),
        ("how many tax receipts have i got", "count", (), ("tax receipts",)),
        ("when did we last descale the kettle", "last_time", ("descale the kettle",), ()),
        (
            "Which contracts have a force majeure clause?",
            "filter",
            ("have a force majeure clause",),
            ("contracts",),
        ),
        (
            "table of the excess and the premium for each policy",
            "grid",
            ("the excess", "the premium"),
            ("policy",),
        ),
        ("how much did we pay for childcare last year", "total", (), ("childcare",)),
        ("make it a bit friendlier", "redraft", (), ()),
    ],
)
def test_an_errand_comes_with_its_parts(question, job, subjects, documents):
    errand, named = errand_of(question)
    assert (errand.job, errand.subjects, named) == (job, subjects, documents)


@pytest.mark.parametrize(
    "question",
    [
        "how many vacation days do i have",
        "what documents do i need for a visa",
        "which notes mention the boiler",
        "i was off sick yesterday, do i need a note",
        "how do i write a letter of resignation",
        "When does the lease end?",
        "what changes do we have to report",
    ],
)
def test_an_ordinary_question_is_none(question):
    assert errand_of(question) == (None, ())


def test_only_a_sentence_that_claims_nothing_is_wording():
    polite = [
        "Dear Mrs Ward,",
        "Thank you for your message.",
        "Do let me know if you have questions.",
    ]
    claims = [
        "Please note that refunds take a week.",
        "You are entitled to a refund.",
        "Dogs must be on a lead.",
    ]
    assert [is_wording(each) for each in (*polite, *claims)] == [True] * 3 + [False] * 3

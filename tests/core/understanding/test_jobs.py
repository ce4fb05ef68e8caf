import pytest

from citewell.core.understanding.jobs import job_of, leans_on_earlier, subjects_of

KINDS = {
    "fact": [
        "When does the lease end?", "how many days do i get", "What is the deposit?",
        "our town where is it", "Is it red or green?", "What counts as wear?",
        "the day that the bins go out", "I want to know when the bins go out",
        "Is the roof slate or tile?", "was the survey in spring or autumn",
        "Do I pay the agent or the owner?",
    ],
    "yes_no": [
        "Can I sublet?", "Thanks. Is the roof slate?", "If I leave early, do I pay?",
        "The rent includes water, right?", "They serviced the boiler, didn't they?",
        "No, I meant can I sublet?", "Can I paint or paper the walls?", "is it insured or not",
    ],
    "topic": [
        "How do I bleed a radiator?", "how to reset it", "boiler pressure", "Tell me about pets",
        "Could you explain the deposit?", "My tap drips. What should I do?",
        "I want to end my lease early", "Sorry, I meant the rules for the garden",
    ],
    "reason": [
        "Why is the rent higher?", "How does the lift work?", "What is a lien?",
        "What does F22 mean?", "What happens if I pay late?",
    ],
    "list": ["List the holidays", "What are the house rules?", "Which days are we closed?"],
    "more": ["Tell me more", "go on.", "What else?", "Can you tell me more about that?"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "question"), [(kind, each) for kind, questions in KINDS.items() for each in questions]
)
def test_a_question_gets_its_job(kind, question):
    assert job_of(question) == kind


@pytest.mark.parametrize(
    ("question", "kind", "subjects"),
    [
        ("Which of my notes mention the boiler?", "documents", ("the boiler",)),
        ("Where is 'Harbour Heating' mentioned?", "documents", ("Harbour Heating",)),
        ("Where do I mention rent?", "documents", ("rent",)),
        ("What do we have on boilers?", "documents", ("boilers",)),
        ("Is there anything about pets in my files?", "documents", ("pets",)),
        ("find my notes on damp", "documents", ("damp",)),
        ("Which document has the rule on noise?", "documents", ("the rule on noise",)),
        ("What are the steps to end the lease?", "topic", ()),
        ("Which documents must applicants bring?", "list", ()),
        ("Summarise lease.pdf", "summary", ("lease.pdf",)),
        ("What are the main points of the lease?", "summary", ("the lease",)),
        ("What's the difference between rent and deposit?", "comparison", ("rent", "deposit")),
        ("gas vs. oil heating", "comparison", ("gas", "oil heating")),
    ],
)
def test_some_kinds_come_with_their_subjects(question, kind, subjects):
    assert (job_of(question), subjects_of(question, kind)) == (kind, subjects)


@pytest.mark.parametrize(
    ("question", "job"),
    [
        ("boiler pressure is low what do i do", "topic"),
        ("my card is expired what should i do", "topic"),
        ("can i pick where i sit", "yes_no"),
        ("do i get a refund when i cancel", "yes_no"),
    ],
)
def test_a_question_word_after_a_story_may_do_the_asking(question, job):
    assert job_of(question) == job


def test_an_explicit_task_overrides():
    kinds = [job_of("Summarise it", task) for task in ("answer", "explain", "check")]
    assert kinds == ["fact", "explain", "claim"]


def test_a_question_of_two_parts_has_each_as_a_subject():
    question = "who waters the plants and when do the bins go out"
    parts = "who waters the plants", "when do the bins go out"
    assert (job_of(question), subjects_of(question, "parts")) == ("parts", parts)


@pytest.mark.parametrize(
    ("question", "leans"),
    [
        ("How tall is it?", True),
        ("and in Spain?", True),
        ("How tall is the fence?", False),
        ("How long does it take to paint a fence?", False),
    ],
)
def test_a_follow_up_is_told_from_a_question_that_stands_alone(question, leans):
    assert leans_on_earlier(question) is leans

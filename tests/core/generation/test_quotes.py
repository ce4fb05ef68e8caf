import pytest

from citewell.core.generation.quotes import as_in, locate


@pytest.mark.parametrize(
    ("answer", "text", "quoted"),
    [
        ("31 march 2027", "It ends on 31 March\n2027.", "31 March\n2027"),
        ("Rome.", "He went to Rome, twice", "Rome"),
        ("Dvoák", "by Antonín Dvořák in 1893", "Dvořák"),
        ("ód", "the city of Łódź is", "Łódź"),
        ("Zurich", "in Zürich", "Zürich"),
        ("1,400", "it is 1 , 400 pounds", "1 , 400"),
        ("office", "🙂 the oﬃce", "oﬃce"),
        ("art", "a party of art lovers", "art"),
        ("US", "tell us about the US", "US"),
        ("14", "in 2014", None),
        ("no", "nothing known", None),
        ("", "anything", None),
    ],
)
def test_an_answer_is_found_in_the_passages_own_characters(answer, text, quoted):
    span = locate(answer, text, can_spell=lambda character: character not in "řŁź")
    assert (span and text[span[0] : span[1]]) == quoted


def test_a_word_is_found_inside_unspaced_text():
    assert locate("大阪", "住所は大阪です", can_spell=lambda _: True) == (3, 5)


@pytest.mark.parametrize(
    ("said", "quoted"), [("95%)", "95%"), ("(about", "about"), ("(about 95%)", "(about 95%)")]
)
def test_a_bracket_without_its_partner_is_left_out(said, quoted):
    assert as_in("Most (about 95%) are.", said, lambda character: True) == quoted


@pytest.mark.parametrize(
    ("answer", "text"), [("500", "It is £1,500."), ("5%", "It is 2.5%."), ("1", "It is 1.5 bar.")]
)
def test_part_of_a_number_is_no_quote(answer, text):
    assert locate(answer, text, lambda character: True) is None


@pytest.mark.parametrize(
    ("text", "answer", "wanted"),
    [
        ("Lead must be <5 mg/l.", "5 mg/l", "<5 mg/l"),
        ("Spend ≤ $40 a day.", "$40", "≤ $40"),
        ("It fell to −3 at night.", "3", "−3"),
        ("The fee is ₹900.", "900", "₹900"),
        ("Allow 5~10 days.", "10 days", "10 days"),
        ("Write to <help> today.", "help", "help"),
    ],
)
def test_a_figure_keeps_a_sign_that_the_generator_cannot_write(text, answer, wanted):
    assert as_in(text, answer, lambda character: character not in "<≤−₹~") == wanted

import pytest

from citewell.core.text.listings import is_listing

PAGES = [1, 4, 4, 9, 15, 22, 23, 31]


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("Term .... 2\nRent .... 5\nRepairs .... 9", ()),
        ("\n".join(f"About the lease {page}" for page in PAGES), ()),
        ("Term\nRent\nRepairs", ("Table of Contents",)),
        ("\n".join(f"deposit, {40 - page}, {page + 50}" for page in PAGES), ()),
        ("Ann Roe and Tom Fay. 2019. Rents and repairs. Housing Review.", ("7 References",)),
        ("[1] Roe, A. et al. Rents. 2019, pp. 4-9.\n[2] Fay, T. Repairs. 2021, doi:10.1/2.", ()),
    ],
)
def test_contents_indexes_and_references_are_listings(text, headings):
    assert is_listing(text, headings)


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("The tenant insures the contents of the flat against fire.", ("Contents",)),
        ("The landlord may ask a former employer for a reference.", ("References",)),
        ("Roe et al. (2019) found that rents rose, and Fay (2021) agreed.", ()),
        ("Revenue .... 840\nCosts .... 310\nProfit .... 530", ()),
        ("\n".join(f"Shelf: {page}" for page in PAGES), ()),
        ("\n".join(f"Item {number}" for number in range(9)), ()),
    ],
)
def test_body_text_that_resembles_a_listing_is_not_one(text, headings):
    assert not is_listing(text, headings)

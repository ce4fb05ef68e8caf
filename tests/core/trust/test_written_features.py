import pytest

from citewell.core.models import catalog
from citewell.core.trust import confidence, written_features


@pytest.mark.real_models  # For their calibration. None is loaded.
@pytest.mark.parametrize(("relevance", "is_shown"), [(-11.0, False), (0.0, True)])
def test_a_firm_verdict_from_a_doubtful_source_needs_a_reason_on_the_subject(relevance, is_shown):
    features = written_features.of_ruling(2.0, -12.0, relevance)
    fits = confidence.fits("", "", catalog.find_writer().name)
    fit = confidence.best_fit(fits, "ruling", features)
    assert (fit.confidence(features) >= fit.thresholds["balanced"]) is is_shown


@pytest.mark.real_models
def test_a_sound_answer_is_not_shown_when_its_passage_firmly_rules_out_the_premise():
    features = {"answerable": 4.0, "confirmed": 4.0, "support": 3.5, "false_premise": 0.0}
    fit = confidence.best_fit(
        confidence.fits("", "", catalog.find_writer().name), "written", features
    )
    doubted = {**features, "false_premise": 7.0}
    assert fit.confidence(doubted) < fit.thresholds["balanced"] < fit.confidence(features)

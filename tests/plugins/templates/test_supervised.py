import pytest

from genomix_desktop.testing import sample_data
from tests.simulated_classes import shifted
from tests.support import result_of, template

QUICK = {"result": {"scheme": "hold_out"}, "search": {"trials": 2}}


@pytest.mark.parametrize("kind", ["protein", "dna", "counts", "genotypes"])
@pytest.mark.parametrize("name", ["compare-classifiers", "hybrid-classifier"])
def test_both_templates_learn_from_every_kind_of_data(name, kind):
    result = result_of(template(name, sample_data(kind), QUICK)["result"])
    assert result.figures["balanced_accuracy"] >= 0.75
    assert list(result.tables["samples"].columns)[:3] == ["sample", "label", "predicted"]


@pytest.mark.parametrize("name", ["compare-classifiers", "hybrid-classifier"])
def test_four_samples_give_a_result_that_claims_nothing(name):
    assert result_of(template(name, shifted(4, gap=0))["result"]).tone == "doubt"

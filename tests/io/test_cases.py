import json

import pytest
from click.testing import CliRunner

from genomix_desktop.api import Context, UserError
from genomix_desktop.cli.main import genomix
from genomix_desktop.io.inspection import inspect
from genomix_desktop.io.reading import Reading
from tests.support import ROOT, load

CASES = ROOT / "tests" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("told", [True, False], ids=["told", "untold"])
@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_awkward_file_gives_its_value_or_its_refusal(case, told):
    arguments = [CASES / case["file"]], Reading(Context()), case["kind"] if told else ""
    if "refuse" in case:
        with pytest.raises(UserError) as caught:
            inspect(*arguments)
        assert all(word in str(caught.value) for word in [case["file"], *case["refuse"]])
        return
    found = inspect(*arguments)
    assert found["kind"] == case["kind"]
    for key, value in case["expect"].items():
        assert found[key] == (pytest.approx(value, abs=1e-6) if key == "sum" else value)


@pytest.mark.parametrize(
    ("data", "sheet", "sample", "label"),
    [
        ("r_altered_names.csv", "sheet_other_order.csv", "X103.T", "tumour"),
        ("samples_in_rows.csv", "sheet_leading_zeros.csv", "0700", "PCOS"),
        ("id_and_symbol.tsv", "sheet_sample_named_na.tsv", "NA", "treated"),
        ("decimal_commas_cp1252.csv", "sheet_cp1252.csv", "Traité 5µM 2", "traité"),
        ("title_rows.xlsx", "sheet_id_second.xlsx", "PCOS_2", "PCOS"),
    ],
)
def test_sheet_dropped_with_its_data_labels_every_sample(data, sheet, sample, label):
    loaded = load(CASES / sheet, CASES / data).data()
    assert loaded.samples.loc[sample, loaded.label] == label
    assert (loaded.y >= 0).all()


def test_versioned_ids_are_placed_and_the_y_copy_stays_apart():
    result = load(CASES / "ensembl_versions.tsv.gz", CASES / "gencode_style.gtf.gz").result()
    places = result.data.features["chromosome"]
    assert (places["ENSG00000002586.10"], places["ENSG00000002586.10_PAR_Y"]) == ("X", "Y")
    assert result.figures["features_placed"] == 14


def test_inspect_prints_json_or_plain_words():
    file = str(CASES / "snp_dosages.tsv")
    assert json.loads(CliRunner().invoke(genomix, ["inspect", file, "--json"]).output)["sum"] == 69
    words = CliRunner().invoke(genomix, ["inspect", file]).output
    assert "genotypes" in words and "8 samples" in words and "Missing values: 4" in words


def test_inspect_refuses_a_file_of_another_kind_than_asked():
    with pytest.raises(UserError, match="--as sequences"):
        inspect([CASES / "mirna.txt"], Reading(Context()), "matrix")

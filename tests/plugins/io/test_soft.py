import numpy as np
import pytest

PREAMBLE = "^DATABASE = GeoMiame\n!Database_name = Gene Expression Omnibus (GEO)\n"


def table(of, *rows):
    return "\n".join([f"!{of}_table_begin", *rows, f"!{of}_table_end\n"]).replace("|", "\t")


def sample(id, state, *rows, platform="GPL1"):
    return (
        f"^SAMPLE = {id}\n!Sample_title = biopsy {id}\n!Sample_geo_accession = {id}\n"
        f"!Sample_characteristics_ch1 = disease: {state}\n!Sample_characteristics_ch1 = sex: F\n"
        f"!Sample_platform_id = {platform}\n#VALUE = signal\n"
    ) + (table("sample", "ID_REF|VALUE|ABS_CALL", *rows) if rows else "")


def family(*samples, title="Gene Symbol", symbol="DDR1 /// MIR4640"):
    series = (
        "^SERIES = GSE1\n!Series_sample_id = GSM1\n!Series_sample_id = GSM2\n^PLATFORM = GPL1\n"
    )
    probes = table("platform", f"ID|GB_ACC|{title}", "2_at|U2|", f"1_at|U1|{symbol}")
    return PREAMBLE + series + probes + "".join(samples)


FIRST = sample("GSM1", "sick", "1_at|1.5|P", "2_at|null|A")
SECOND = sample("GSM2", "well", "2_at|4|P", "1_at|3|P")


@pytest.mark.parametrize(
    "platform", [{}, {"title": "gene_assignment", "symbol": "NM_1 // DDR1 // a; b /// NM_2 // X"}]
)
def test_a_family_joins_its_samples_by_probe(write, read, platform):
    data, _ = read(*write({"f.soft.gz": family(FIRST, SECOND, **platform)}))
    np.testing.assert_array_equal(data.values, [[1.5, np.nan], [3, 4]])
    assert list(data.samples["disease"]) == ["sick", "well"] and "sex" in data.samples
    assert data.features["symbol"].dropna().to_dict() == {"1_at": "DDR1"}


def test_one_platform_is_read(write, read):
    files = write(family(FIRST, SECOND, sample("GSM3", "well", "x|7.5|P", platform="GPL2")))
    data, notes = read(*files)
    assert list(data.ids) == ["GSM1", "GSM2"] and "“GPL2”" in notes
    assert read(*files, worksheet="GPL2")[0].values.tolist() == [[7.5]]


def test_a_family_without_values_is_a_sample_sheet(write, read, refusal):
    sheet = family(sample("GSM1", "sick"), sample("GSM2", "well"))
    files = write({"f.soft": sheet, "d.csv": "gene,GSM2,GSM1\nTP53,1,2\nMYC,3,4\n"})
    assert list(read(*files)[0].samples["disease"]) == ["well", "sick"]
    refusal(files[0])


def test_a_damaged_family_is_refused(write, refusal):
    assert "has no end" in refusal(*write(family(FIRST, SECOND)[:-25]))
    assert "lacks GSM2" in refusal(*write(family(FIRST)))
    assert "“1,5” for 1_at" in refusal(*write(family(FIRST.replace("1.5", "1,5"), SECOND)))


def test_a_datasets_subsets_describe_its_samples(write, read):
    subsets = "".join(
        f"^SUBSET = GDS1_{state}\n!subset_description = {state}\n!subset_sample_id = {ids}\n"
        "!subset_type = disease state\n"
        for state, ids in [("sick", "GSM1,GSM3"), ("well", "GSM2")]
    )
    text = (
        f"{PREAMBLE}^DATASET = GDS1\n{subsets}^DATASET = GDS1\n"
        "#GSM1 = Value for GSM1: first biopsy; src: liver\n"
    ) + table(
        "dataset", "ID_REF|IDENTIFIER|GSM1|GSM2|GSM3", "1_at|DDR1|1|2|3", "2_at|RFC2|4|null|6"
    )
    data, notes = read(*write(text))
    np.testing.assert_array_equal(data.values, [[1, 4], [2, np.nan], [3, 6]])
    assert list(data.samples["disease state"]) == ["sick", "well", "sick"] and not notes
    assert data.samples["title"]["GSM1"] == "first biopsy"
    assert list(data.features["symbol"]) == ["DDR1", "RFC2"]

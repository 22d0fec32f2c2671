import numpy as np
import pytest
from arro3.core import Array, DataType, Table, fixed_size_list_array
from arro3.io import write_parquet


@pytest.fixture
def parquet(tmp_path):
    def parquet(columns, metadata=None):
        table = Table.from_pydict(columns, metadata=metadata)
        write_parquet(table, tmp_path / "table.bin", compression="snappy")
        return tmp_path / "table.bin"

    return parquet


def texts(*cells):
    return Array(list(cells), DataType.string())


def test_the_index_of_pandas_holds_the_ids(parquet, read):
    columns = {
        "a": Array([1, None, 3], DataType.int64()),
        "b": Array([0.5, 2.0, 4.25], DataType.float32()),
        "pairs": fixed_size_list_array(Array(list(range(6)), DataType.int64()), 2),
        "__index_level_0__": texts("TP53", "MYC", "EGFR"),
    }
    data, notes = read(parquet(columns, {"pandas": '{"index_columns": ["__index_level_0__"]}'}))
    np.testing.assert_array_equal(data.values, [[1, np.nan, 3], [0.5, 2, 4.25]])
    assert list(data.features.index) == ["TP53", "MYC", "EGFR"] and "lists: pairs" in notes


def test_it_serves_as_a_sample_sheet(parquet, write, read):
    groups = texts("sick", "well").cast(DataType.dictionary(DataType.int8(), DataType.string()))
    sheet = parquet({"sample": texts("b", "a"), "group": groups})
    data, _ = read(*write("gene,a,b\nTP53,1,2\nMYC,3,4\n"), samples=sheet)
    assert list(data.samples["group"]) == ["well", "sick"]


def test_a_cut_file_is_refused(parquet, write, refusal):
    content = parquet({"gene": texts("TP53")}).read_bytes()
    assert "cut short" in refusal(*write({"cut.parquet": content[:-20]}))

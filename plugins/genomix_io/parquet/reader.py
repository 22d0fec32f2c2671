"""Parquet, by arro3: pyarrow is large, and its mere presence changes how pandas holds text."""

import json
from typing import Any

import pandas as pd
from arro3.core import DataType
from arro3.io import read_parquet

from genomix_desktop.api import UserError, listing
from genomix_desktop.io import Reading, Source, check_cells

from ..files import random_access, refusing_damage
from ..parts import whole_if_possible


def read(source: Source, reading: Reading) -> pd.DataFrame:
    with random_access(source) as stream, refusing_damage(source, "Parquet"):
        batches = read_parquet(stream)
        schema = batches.schema
        types = dict(enumerate(schema.types))
        places = [place for place, type in types.items() if not _is_nested(type)]
        pieces, rows = [], 0
        for batch in batches:
            source.context.check()
            check_cells(source.name, rows := rows + batch.num_rows, len(places))
            pieces.append(pd.DataFrame({place: _cells(batch.column(place)) for place in places}))
        index = json.loads(schema.metadata.get(b"pandas", b"{}")).get("index_columns", [])
    if not (rows and places):
        raise UserError(f"{source.name} holds no rows of plain values. Choose another file.")
    names = schema.names
    if nested := [names[place] for place in types.keys() - places]:
        reading.note(f"Left out of {source.name}, as they hold lists: {listing(nested)}.")
    # pandas stores its index last, but ids are looked for in front.
    places.sort(key=lambda place: names[place] not in index)
    titles = ["" if names[p].startswith("__index_level_") else names[p] for p in places]
    table = pd.concat(pieces, ignore_index=True)
    columns = {place: whole_if_possible(table[place].infer_objects()) for place in places}
    return pd.DataFrame(columns).set_axis(titles, axis=1)


def _is_nested(type: DataType) -> bool:
    return DataType.is_nested(type) and not DataType.is_dictionary(type)


def _cells(array: Any) -> Any:
    if DataType.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    if DataType.is_binary(array.type):
        # Older programs write text without saying that it is.
        array = array.cast(DataType.string())
    if not array.null_count and (
        DataType.is_floating(array.type) or DataType.is_integer(array.type)
    ):
        return array.to_numpy()
    return pd.Series(array.to_pylist(), dtype=object)

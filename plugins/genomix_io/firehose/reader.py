"""Firehose's methylation tables: a row of samples above a row of what each column holds."""

from dataclasses import replace

from genomix_desktop.io import Part, Reading, Source

from ..tables import Columns, below, grid_at, line_matching, places_of, read_columns, titled_grid


def read(source: Source, reading: Reading) -> Part:
    grid = titled_grid(source, reading, "Hybridization.REF")
    second = grid_at(source, reading, line_matching(source, "Composite.Element.REF"))
    # Every sample repeats these, so the first sample's serve for all.
    about = places_of(
        second,
        {
            "compositeelementref": ("id", "id"),
            "genesymbol": ("description", "symbol"),
            "chromosome": ("description", "chromosome"),
            "genomiccoordinate": ("description", "start"),
        },
    )
    samples: Columns = {
        place: ("measurement", sample)
        for place, (sample, measure) in enumerate(zip(grid.header, second.header, strict=False))
        if measure.lower() == "beta_value"
    }
    part = read_columns(below(grid, second.title_line), about | samples, reading)
    return replace(part, kind="proportions")

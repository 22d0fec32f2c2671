"""Many formats are HDF5 inside, and differ in the names at its top."""

import h5py

from genomix_desktop.api import UserError, listing
from genomix_desktop.io import Part, Reading, Source

from ..files import random_access, refusing_damage
from .h5ad import read_h5ad
from .ten_x import genomes_in, read_ten_x

_FOREIGN = {
    "row_attrs": "is a loom file. Convert it in Python: "
    "anndata.io.read_loom(file).write_h5ad('data.h5ad').",
    "assays": "is an h5Seurat file. Convert it in R: SeuratDisk::Convert(file, dest = 'h5ad').",
    "mod": "is a MuData file. Save one modality in Python: "
    "mudata.read(file)['rna'].write_h5ad('data.h5ad').",
    "observation": "is a BIOM file. Convert it with “biom convert --to-tsv”.",
}


def read(source: Source, reading: Reading) -> Part:
    if source.start.startswith(b"MATLAB"):
        raise UserError(
            f"{source.name} is a MATLAB file. Export the data there with writetable, as CSV."
        )
    with (
        random_access(source) as stream,
        refusing_damage(source, "HDF5"),
        h5py.File(stream) as file,
    ):
        for name, problem in _FOREIGN.items():
            if name in file:
                raise UserError(f"{source.name} {problem}")
        if "obs" in file and "var" in file:
            return read_h5ad(file, source, reading)
        if genomes_in(file):
            return read_ten_x(file, source, reading)
        raise UserError(
            f"{source.name} is an HDF5 file of {listing(file) or 'nothing'}, and neither h5ad nor "
            "a matrix from Cell Ranger. Export the data as h5ad or CSV."
        )

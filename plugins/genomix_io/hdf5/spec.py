from genomix_desktop.api import Reader

HDF5 = Reader(
    id="hdf5",
    title="HDF5",
    suffixes=(".h5ad", ".h5"),
    code="genomix_io.hdf5.reader:read",
    signs=(rb"\x89HDF\r\n\x1a\n", rb"MATLAB \d\.\d MAT-file"),
)

from genomix_desktop.api import Reader

PARQUET = Reader(
    id="parquet",
    title="Parquet",
    suffixes=(".parquet",),
    code="genomix_io.parquet.reader:read",
    signs=(rb"PAR1[\x15\x00]",),
)

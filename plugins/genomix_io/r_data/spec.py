from genomix_desktop.api import Reader

R_DATA = Reader(
    id="r_data",
    title="R data",
    suffixes=(".rds", ".rdata", ".rda"),
    code="genomix_io.r_data.reader:read",
    signs=(rb"RD[XAB][23]\r?\n", rb"X\n\0\0\0[\x02\x03]", rb"A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n"),
)

from genomix_desktop.api import Reader

MATRIX_MARKET = Reader(
    id="matrix_market",
    title="Matrix Market",
    suffixes=(".mtx",),
    code="genomix_io.matrix_market.reader:read",
    signs=(rb"(?i)(\xef\xbb\xbf)?%%MatrixMarket",),
    companions=r"(?i)(barcodes|features|genes)\.(tsv|txt|csv)(\.\w+)?$",
)

"""Pieces of signs for tables, which a spreadsheet may have saved again in its own way."""

LINE = rb"[^\r\n]*+(?>\r*\n|\r)"
START = rb'(?:\xef\xbb\xbf)?(?:%b){0,20}?[ \t,;"]*+' % LINE
"""Up to the first title, past any captions."""
GAP = rb'[ "]*+[\t,;|][ "]*+'
"""Between two cells."""

from genomix_desktop.api import Reader

from ..signs import GAP, LINE, START

# A type may also be a list of the column's values.
_TYPE = rb"(?:[^\s,;]++(?: [^\s,;]++)++|continuous|discrete|string|time|text|[cdst])?+"
FLAGS = rb'(?:[^\s,;=]++=[^\t\r\n,;]*+|(?:class|meta|ignore|weight|[cmiw])\b|[\t,;" ])*+'
_HAS_TYPE = rb"(?=[^\r\n]*?(?<![^\t\r\n,;\"])(?:continuous|discrete|[cd])[\t\r\n,;\"])"
# In a wide table, the part that is looked at can end among the types or the flags.
_CUT = rb"(?<=.{60000})[^\t\r\n]*\Z"
_TYPES = rb'%b"?%b(?:%b%b)++' % (_HAS_TYPE, _TYPE, GAP, _TYPE)
_FLAGS_THEN_DATA = rb'[ "]*(?>\r*\n|\r)%b(?:[\r\n]\s*\S|%b)' % (FLAGS, _CUT)

ORANGE = Reader(
    id="orange",
    title="Orange table",
    suffixes=(".tab",),
    code="genomix_io.orange.reader:read",
    signs=(START + LINE + _TYPES + rb"(?:%b|%b)" % (_FLAGS_THEN_DATA, _CUT),),
)

import re
import secrets
from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator

from genomix_desktop.api import param


def _kept_or_new(mark: str) -> str:
    return mark if re.fullmatch("[0-9a-f]{12}", mark) else secrets.token_hex(6)


FetchMark: TypeAlias = Annotated[str, AfterValidator(_kept_or_new)]
"""Results are stored by their settings, but the same request can get another answer next month.
So each node has a random mark among its settings, and no two downloads pass for each other."""


def mark() -> Any:
    return param(
        "",
        "Download's mark",
        "What was fetched is kept under this mark. Clear it to fetch today's data instead.",
        advanced=True,
        validate_default=True,
    )

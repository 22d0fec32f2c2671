"""Telling downloads apart: the same request can get another answer next month.

A download's key is its request's, with an ending of its own. All that is computed from it
therefore has its own keys too, even where two copies of a project each fetched for themselves.
"""

import secrets
from collections.abc import Iterable
from dataclasses import replace

from ..api import Step
from .store import Store

_ENDING = 8


def fresh_key(step: Step) -> str:
    """For what the step has just fetched."""
    return step.key[:-_ENDING] + secrets.token_hex(_ENDING // 2)


class Downloads:
    """Which download answers each request, in one project."""

    def __init__(self, store: Store, keys: Iterable[str] = ()) -> None:
        self._store = store
        self._keys = {key[:-_ENDING]: key for key in keys}

    def adopt(self, key: str) -> None:
        self._keys[key[:-_ENDING]] = key

    def answered(self, step: Step) -> Step:
        """The step under its download's key: the project's own, or else the store's latest."""
        request = step.key[:-_ENDING]
        if request not in self._keys and (key := self._store.latest(request, _ENDING)):
            self.adopt(key)
        return replace(step, key_ending=self._keys.get(request, "")[-_ENDING:])

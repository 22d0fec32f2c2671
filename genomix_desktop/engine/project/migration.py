"""From format 1 to format 2, in which keys follow from contents."""

from pathlib import Path

from ...api import UserError, digest
from ...io.file_names import telling_names
from ..inputs import checksum, files_of
from ..jobs import Finished
from ..pipeline import Pipeline
from ..plan import source_request
from ..registry import Registry
from ..settings import validated
from ..store import Store

_REQUEST = 24
"""In format 1, so many letters of a download's key stood for the request."""


def with_downloads_kept(
    shown: dict[str, Finished], pipeline: Pipeline, registry: Registry, store: Store
) -> dict[str, Finished]:
    """A download that answered its node as saved is put under the key that the node has now."""
    kept = dict(shown)
    for id, finished in shown.items():
        node = pipeline.nodes[id]
        spec, files = registry.nodes.get(node.type), files_of(node, registry)
        paths = [Path(path) for each in files.values() for path in each]
        if not (spec and spec.network and all(path.is_file() for path in paths)):
            continue
        readers = [(r.id, r.version) for r in registry.readers.values() if not r.signs]
        marks = [
            (name, [checksum(Path(path)) for path in each], telling_names(each), readers)
            for name, each in files.items()
        ]
        try:
            params = validated(spec, node.params)
        except UserError:
            continue
        values = {n: v for n, v in node.params.items() if n not in spec.params.file_fields()}
        old = digest(
            spec.id, spec.version, values | params.for_key(), digest(None, marks), {}, [], []
        )
        if old[:_REQUEST] == finished.key[:_REQUEST]:
            key = f"{source_request(node, pipeline.seed, registry)}-{digest(finished.key)}"
            store.copy(finished.key, key)
            kept[id] = Finished(key, finished.result)
    return kept

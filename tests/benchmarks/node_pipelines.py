"""For any node, the least pipeline that runs it with its defaults."""

import shutil

import pandas as pd

from genomix_desktop.api import Draft
from genomix_desktop.engine.drafts import with_draft
from genomix_desktop.engine.pipeline import Pipeline
from tests.benchmarks import simulations
from tests.benchmarks.simulations import shape_at, simulated
from tests.support import registry

DATA = {
    data[0]: data
    for data in (simulations.RADIOMICS, simulations.COUNTS, simulations.PROTEINS, simulations.GENES)
}
ON_COUNTS = ("differential", "annotate", "load")
SIZELESS = ("example", "iris_simulation")
MODELS = {"clustering": ["kmeans", "hierarchical"], "classifier": ["logistic", "svm"]}


def timed_nodes():
    """All but those that download, or that make their own data."""
    specs = registry().nodes.values()
    return [spec.id for spec in specs if not spec.network and spec.id not in SIZELESS]


def pipelines_for(id, size, folder):
    """What is to be computed beforehand, and then the same with the node, whose id is `result`."""
    spec, draft = registry().nodes[id], Draft()
    kinds = ("counts",) if id in ON_COUNTS else getattr(spec, "accepts", DATA)
    kind = next(kind for kind in DATA if kind in kinds)
    files = [str(simulated(folder, size, DATA[kind]))]
    samples = [f"S{i}" for i in range(shape_at(size, DATA[kind])[0])]
    loading = {"files": files} | (_batches(samples, folder) if id == "remove_batch" else {})
    data = "" if id in ("load", "pick_sequences") else draft.add("data", "load", loading)
    if data and kind == "continuous":
        data = draft.add("scaled", "scale", {"method": "min-max"}, data=data)
    params, wires = {}, {}
    if id == "load":
        # Under another name, or the store would have it from another node's turn.
        params = {"files": [shutil.copy(files[0], str(folder / "loaded.csv"))]}
    elif id == "subset":
        params = {"samples": samples[: len(samples) // 2]}
    elif id == "pick_sequences":
        params = _picking(simulated(folder, size, simulations.PROTEINS))
    elif id == "merge":
        wires["data"] = [data, draft.add("pca", "pca", data=data)]
    elif id == "stack":
        halves = ({"samples": samples[start::2]} for start in (0, 1))
        wires["data"] = [
            draft.add(f"half{n}", "subset", half, data=data) for n, half in enumerate(halves)
        ]
    before = with_draft(Pipeline(), draft, registry())

    for port in (port for port in spec.inputs if not port.optional and port.name not in wires):
        models = MODELS.get(port.takes[0], [])[: 2 if port.many else 1]
        wires[port.name] = [draft.add(model, model, data=data) for model in models] or data
    if spec.gives == "optimizer":
        draft.add("result", "svm", data=data, optimizer=draft.add("search", id))
    else:
        draft.add("result", id, params, **wires)
    return before, with_draft(Pipeline(), draft, registry())


def _batches(samples, folder):
    sheet = folder / f"batches_{len(samples)}.csv"
    runs = [f"run {i % 3}" for i in range(len(samples))]
    pd.DataFrame({"run": runs}, samples).to_csv(sheet, index_label="sample")
    return {"samples": str(sheet), "batch": ["run"]}


def _picking(table):
    sequences, fasta = pd.read_csv(table, index_col=0)["sequence"], table.with_suffix(".fasta")
    fasta.write_text("".join(f">{name}\n{text}\n" for name, text in sequences.items()))
    return {"lists": [{"genes": " ".join(sequences.index[::2])}], "fasta": str(fasta)}

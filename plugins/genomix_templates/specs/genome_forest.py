from genomix_desktop.api import NUMBERS, About, Draft, Example, Template

from ..preparation import clean, lacks_classes, smallest_share, without_batches
from .differential_genes import EXPRESSION

NOT_GROUPS = ("symbol", "start", "end", "strand", "biotype")
EXPERIMENTS = {"tmm": "TMM", "quantile": "Quantile", "voom": "Voom"}


def _grouping(about: About) -> str:
    others = (name for name in about.feature_columns if name not in NOT_GROUPS)
    return "chromosome" if "chromosome" in about.feature_columns else next(others, "")


def _lacks(about: About) -> str:
    if about.kind not in NUMBERS:
        return "This needs a table of genes or regions, not sequences."
    if not _grouping(about):
        return "This needs each feature's chromosome. Add an annotation (--annotation)."
    return lacks_classes(about)


def _lacks_counts(about: About) -> str:
    return _lacks(about) if about.kind == "counts" else "This needs raw read counts."


def build(draft: Draft, about: About) -> None:
    last = clean(draft, about, smallest_share(about), to_predict=True)
    if about.kind == "counts":
        last = draft.add("normalise", "normalise_counts", {"method": "quantile_or_voom"}, data=last)
    last = without_batches(draft, about, last)
    forest = draft.add("forest", "genome_forest", {"group_by": _grouping(about)}, data=last)
    draft.add("result", "evaluate", models=forest)
    draft.notes.append(
        "The trees are ranked, weighted and chosen inside each fold, so the held-out score is fair."
    )


def build_experiments(draft: Draft, about: About) -> None:
    counts = clean(draft, about, smallest_share(about), to_predict=True)
    differing = draft.add("glm", "differential_filter", data=counts)
    models, prepared = [], {}
    for source, suffix, then in ((counts, "", ""), (differing, "_glm", " + GLM")):
        for method, name in EXPERIMENTS.items():
            values = draft.add(method + suffix, "normalise_counts", {"method": method}, data=source)
            values = without_batches(draft, about, values, f"batches_{values}")
            prepared[method + suffix] = values
            id, params = f"forest_{method}{suffix}", {"group_by": _grouping(about)}
            models.append(draft.add(id, "genome_forest", params, name=name + then, data=values))
    models += [draft.add(type, type, data=prepared["quantile"]) for type in ("c50_tree", "pls_da")]
    draft.add("result", "evaluate", {"folds": 5}, models=models)
    draft.notes.append(
        "Three normalisations, without and with a differential filter, beside a single tree and "
        "PLS-DA. Wire in Signature nodes to compare those too."
    )


GENOME_FOREST = Template(
    id="genome-forest",
    title="GenomeForest",
    question="Which genes or regions could be biomarkers?",
    help="From raw counts to candidate biomarkers, with one decision tree for each chromosome.",
    build=build,
    lacks=_lacks,
    example=EXPRESSION,
    rank=35,
)

GENOME_FOREST_EXPERIMENTS = Template(
    id="genome-forest-experiments",
    title="GenomeForest, six ways",
    question="Which preparation of my counts predicts best?",
    help="The six experiments of the GenomeForest paper, tested side by side on the same folds.",
    build=build_experiments,
    lacks=_lacks_counts,
    rank=90,
    example=Example(
        id="planted-windows",
        title="Methylation windows (simulated)",
        credit="The feature column “planted” holds each window's true log2 change.",
        code="genomix_templates.examples.planted_markers:methylation",
    ),
)

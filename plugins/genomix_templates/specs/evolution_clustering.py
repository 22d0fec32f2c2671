from genomix_desktop.api import SEQUENCES, About, Draft, Example, Template

from ..preparation import prepare, select_variable

MANY_SEQUENCES, COMPONENTS = 2000, 50

TUMOURS = Example(
    id="tumour-modules",
    title="Simulated tumours",
    credit="Four planted subtypes, five modules of co-regulated genes, and survival times.",
    code="genomix_templates.examples.tumour_modules:tumours",
)


def build(draft: Draft, about: About) -> None:
    last = prepare(draft, about)
    if about.kind in SEQUENCES and about.samples > MANY_SEQUENCES:
        last = draft.add("pca", "pca", {"components": COMPONENTS}, data=last)
    draft.add("result", "evolution_sweep", data=last)
    draft.add("genes", "influenced_genes", clustering="result")
    draft.add("explain", "explain_clusters", clustering="result")
    draft.notes.append(
        "The values are not scaled: if your features have different units, drop Scale on the wire "
        "before the sweep. To cluster the genes instead, drop Transpose there."
    )


def build_for_genes(draft: Draft, about: About) -> None:
    last = select_variable(draft, about, prepare(draft, about))
    last = draft.add("transpose", "transpose", data=draft.add("scale", "scale", data=last))
    draft.add("result", "evolution_sweep", data=last)
    draft.add("genes", "influenced_genes", clustering="result")
    draft.notes.append(
        "Each gene is scaled first, so genes group by their pattern and not by their level. "
        "After Transpose, “samples” in the results are genes."
    )


def lacks_genes(about: About) -> str:
    if about.kind in SEQUENCES:
        return "This needs a table of genes by samples. Sequences go to Evolution clustering."
    if min(about.features, about.samples) < 3:
        return f"This needs at least three genes and three samples, and the table is {about.shape}."
    return ""


EVOLUTION_CLUSTERING = Template(
    id="evolution-clustering",
    title="Evolution clustering",
    question="How many groups, and which genes drive them?",
    help="Differential evolution for 2 to 10 clusters, compared with K-means and K-medoids, "
    "then the most influenced genes.",
    build=build,
    example=TUMOURS,
    rank=55,
)

EVOLUTION_GENES = Template(
    id="evolution-genes",
    title="Gene clusters",
    question="Which genes rise and fall together?",
    help="Evolution clustering of the genes rather than the samples, then the genes that stand "
    "best for each cluster.",
    build=build_for_genes,
    lacks=lacks_genes,
    example=TUMOURS,
    rank=90,
)

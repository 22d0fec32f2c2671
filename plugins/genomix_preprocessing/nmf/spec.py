from genomix_desktop.api import Citation, Params, Range, Transformer, count, param


class NmfParams(Params):
    components: int = param(
        5, "Components", "Fewer are kept if the data has no more.", ge=1, span=Range(2, 20)
    )
    steps: int = param(
        200,
        "Most steps (max iterations)",
        "The fit ends here if it has not converged.",
        ge=1,
        advanced=True,
    )

    def summary(self) -> str:
        return count(self.components, "component")


NMF = Transformer(
    id="nmf",
    title="NMF",
    help="Non-negative matrix factorisation describes each sample as a sum of a few parts, such as "
    "gene programmes. The values must not be negative: min-max scaling sees to that.",
    code="genomix_preprocessing.nmf.model:Nmf",
    describe="genomix_preprocessing.nmf.model:describe",
    params=NmfParams,
    icon="layers-triple-outline",
    synonyms=("factorisation", "dimensionality reduction", "metagenes", "signatures"),
    citations=(
        Citation(
            "Learning the parts of objects by non-negative matrix factorization",
            "Lee, D. D. and Seung, H. S.",
            "Nature",
            1999,
        ),
    ),
    departures="Each part is scaled to unit length, so that distances between samples do not "
    "depend on how a fit happened to divide the scale between its two factors.",
    method="The data was reduced to {components} components by non-negative matrix factorisation.",
    needs=("sample_weight", "memo", "context"),
    compiles_on="continuous",
    effect="mixes",
)

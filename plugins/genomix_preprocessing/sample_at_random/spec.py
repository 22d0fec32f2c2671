from genomix_desktop.api import DATA, Node, Params, count, param


class SampleParams(Params):
    samples: int = param(2000, "Samples to keep", "All are kept if there are no more.", ge=2)

    def summary(self) -> str:
        return count(self.samples, "sample")


SAMPLE_AT_RANDOM = Node(
    id="sample_at_random",
    title="Sample at random",
    help="Keeps a random part of the samples, for methods that are too slow or need too much "
    "memory on all of them. Predict can place the others afterwards.",
    code="genomix_preprocessing.sample_at_random.node:run",
    params=SampleParams,
    category="Prepare",
    icon="dice-multiple-outline",
    synonyms=("subsampling", "downsampling", "random subset", "fewer samples"),
    method="At most {samples} samples were drawn at random, without replacement.",
    inputs=(DATA,),
    gives="data",
    lineage="rows",
    quick=True,
)

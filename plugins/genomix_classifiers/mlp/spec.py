from genomix_desktop.api import Classifier, Range, param

from ..common import REGULARISED, ScaledParams


class MlpParams(ScaledParams):
    units: int = param(
        32,
        "Layer size (hidden units)",
        "More can learn finer patterns, and need more samples.",
        ge=1,
        le=2048,
        span=Range(4, 128, log=True),
    )
    layers: int = param(1, "Hidden layers", "One is usually enough.", ge=1, le=5, span=Range(1, 3))
    penalty: float = param(
        1.0,
        "Regularisation (L2 penalty)",
        "Higher values hold the weights back more, which guards against overfitting.",
        ge=0,
        span=Range(1e-2, 30, log=True),
        searched=True,
    )
    iterations: int = param(
        50,
        "Training steps (iterations)",
        "Each uses all samples. Stopping early also guards against overfitting.",
        ge=1,
        span=Range(20, 500, log=True),
        advanced=True,
    )

    def summary(self) -> str:
        return f"{self.layers} × {self.units} units"


MLP = Classifier(
    id="mlp",
    title="Multilayer perceptron",
    help="A small neural network. It can learn how features act together, given enough samples.",
    code="genomix_classifiers.mlp.model:Mlp",
    params=MlpParams,
    needs=("memo",),
    icon="graph-outline",
    synonyms=("MLP", "neural network", "ANN", "deep learning", *REGULARISED),
    method="A multilayer perceptron ({layers} × {units} rectified linear units, L2 penalty "
    "{penalty}, balanced classes) was trained by up to {iterations} steps of L-BFGS.",
)

from genomix_desktop.api import Classifier, ClassifierParams, Range, count, param


class PlsDaParams(ClassifierParams):
    components: int = param(
        2,
        "Components",
        "More follow the training samples more closely, and soon too closely.",
        ge=1,
        le=100,
        span=Range(1, 6),
    )

    def summary(self) -> str:
        return count(self.components, "component")


PLS_DA = Classifier(
    id="pls_da",
    title="PLS-DA",
    help="Condenses many features into the few directions that best part the classes. It suits "
    "far more features than samples.",
    code="genomix_classifiers.pls_da.model:PlsDa",
    describe="genomix_classifiers.pls_da.model:describe",
    params=PlsDaParams,
    icon="axis-arrow-info",
    synonyms=("partial least squares", "discriminant analysis", "PLSDA", "VIP", "metabolomics"),
    method="Partial least squares discriminant analysis was fitted to standardised features "
    "({components} components, balanced classes).",
)

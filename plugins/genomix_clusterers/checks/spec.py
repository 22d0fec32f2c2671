from genomix_desktop.api import Check

CONTINUUM = Check(
    id="continuum",
    title="Groups or a continuum",
    code="genomix_clusterers.checks.continuum:continuum",
    claims=("clustering",),
)

OUTLIERS = Check(
    id="outliers",
    title="Outliers",
    code="genomix_clusterers.checks.outliers:outliers",
    claims=("clustering",),
)

from genomix_desktop.api import Check

INDEPENDENCE = Check(
    id="independence",
    title="Independent samples",
    code="genomix_evaluation.checks.independence:independence",
    version=2,
)

CONFOUNDING = Check(
    id="confounding",
    title="Batches and covariates",
    code="genomix_evaluation.checks.batches:confounding",
    version=2,
)

TECHNICAL = Check(
    id="technical",
    title="Depth, gaps and length",
    code="genomix_evaluation.checks.technical:technical",
)

OTHER_COLUMNS = Check(
    id="other_columns",
    title="Other columns",
    code="genomix_evaluation.checks.other_columns:other_columns",
    claims=("prediction", "difference"),
)

from genomix_desktop.api import Check

INDEPENDENCE = Check(
    id="independence",
    title="Independent samples",
    code="genomix_evaluation.checks.design:independence",
    claims=("prediction", "difference"),
)

CONFOUNDING = Check(
    id="confounding",
    title="Batches and covariates",
    code="genomix_evaluation.checks.design:confounding",
)

from typing import Literal

from genomix_desktop.api import DATA, Citation, Node, Params, Stored, param

TEST_NAMES = {
    "voom": "moderated test with voom weights",
    "limma_trend": "moderated test of log CPM with a variance trend",
    "negative_binomial": "negative binomial likelihood-ratio test",
    "quasi_likelihood": "negative binomial quasi-likelihood F-test",
    "moderated": "moderated test",
    "moderated_trend": "moderated test with a variance trend",
    "moderated_arcsine": "moderated test on the arcsine scale",
}


class ClassContrast(Params):
    classes: tuple[str, ...] = param((), "Compare", "Several are averaged.", editor="class")
    against: tuple[str, ...] = param((), "Against", "Several are averaged.", editor="class")


class DifferentialParams(Params):
    fdr: float = param(
        0.05,
        "False discovery rate (FDR)",
        "The share of the features called different that may be there by chance.",
        gt=0,
        le=1,
    )
    fold_change: float = param(
        0.0,
        "Smallest change (log2 fold-change threshold)",
        "Calls only the features that surely change by more than this; 1 is twofold. For values "
        "that are not logarithms, it is in their own units.",
        ge=0,
    )
    covariates: tuple[str, ...] = param(
        (),
        "Also allow for (covariates)",
        "Sample columns such as age or sex. The study design's batches and covariates are always "
        "allowed for.",
        editor="sample_column",
    )
    only: tuple[str, ...] = param(
        (),
        "Compare only",
        "Two or more classes; the first that you tick is the reference. Left empty, all are "
        "compared at once, with the one that reads as a control as the reference.",
        editor="class",
    )
    contrasts: tuple[ClassContrast, ...] = param(
        (),
        "Comparisons (contrasts)",
        "Any classes against any others, all from one model. Left empty, each class is compared "
        "with the reference.",
        editor="class",
    )
    interaction: str = param(
        "",
        "Depends on (interaction)",
        "A sample column. The test is then whether the difference itself changes with it, as when "
        "a drug works in one cell type only.",
        editor="sample_column",
    )
    pairing: Literal["automatic", "within_subjects", "correlated"] = param(
        "automatic",
        "Pairing (blocking)",
        "Within subjects compares only a subject's own samples. Correlated also uses the unpaired "
        "ones, as limma's duplicateCorrelation does. Automatic takes the first if most are paired.",
        advanced=True,
    )
    logarithm: Literal["automatic", "yes", "no"] = param(
        "automatic",
        "Take logarithms (log2 transform)",
        "Amounts such as TPM and intensities are tested as log2(x + 1), since their noise grows "
        "with their size. Automatic does so unless the values look logged or bounded already.",
        advanced=True,
    )
    count_test: Literal["voom", "limma_trend", "quasi_likelihood", "negative_binomial"] = param(
        "voom",
        "Test for raw counts",
        "Voom and limma-trend are limma's tests of log counts; the other two are edgeR's. The "
        "negative binomial likelihood-ratio test finds a little more, but extreme samples mislead "
        "it, so that on patients it calls genes even for shuffled labels.",
        advanced=True,
    )
    trend: bool = param(
        False,
        "Variance follows the mean (limma-trend)",
        "For values such as log CPM or arrays, whose low values are noisier.",
        advanced=True,
    )
    even_depth: bool = param(
        True,
        "Even out the classes' depth (thinning)",
        "If one class has 1.5 times the reads of another or more, drops its extra reads at random.",
        advanced=True,
    )

    def summary(self) -> str:
        return f"FDR < {self.fdr:g}"


def _method(params: DifferentialParams, figures: Stored) -> str:
    if figures and "test" not in figures:
        return "Features were ranked by their difference between the clusters, without p-values."
    test = figures.get("test")
    either = f"{TEST_NAMES[params.count_test]} (counts) or a moderated test (other values)"
    # The design quotes the user's columns, and the sentence is formatted once more.
    design, contrasts = (
        str(figures.get(name, "")).replace("{", "{{").replace("}", "}}")
        for name in ("design", "contrasts")
    )
    parts = [
        "Values were transformed as log2(x + 1). " if figures.get("logged") else "",
        f"Each feature was tested by an empirical Bayes {TEST_NAMES[test] if test else either}",
        " and TMM library sizes" if test == params.count_test else "",
        f", on the design ~ {design} ({contrasts})" if design else "",
        ", with a consensus correlation within subjects" if "correlation" in figures else "",
        ", against a threshold of {fold_change} (TREAT)" if params.fold_change else "",
        ", at a Benjamini-Hochberg false discovery rate of {fdr}.",
    ]
    return "".join(parts)


DIFFERENTIAL = Node(
    id="differential",
    title="Differential analysis",
    help="Finds the genes or other features that differ between the classes, or go with a "
    "number, allowing for pairs, batches, covariates and how many are tested. Give it "
    "raw counts rather than normalised ones, if you have them.",
    code="genomix_evaluation.differential.node:run",
    params=DifferentialParams,
    version=4,
    icon="volcano-outline",
    synonyms=(
        "differential expression",
        "volcano plot",
        "fold change",
        "marker genes",
        "edgeR",
        "limma",
        "DEG",
        "DMR",
        "t-test",
        "FDR",
        "linear model",
        "paired",
        "covariate",
        "contrast",
        "interaction",
        "UpSet",
    ),
    citations=(
        Citation(
            "Differential expression analysis of multifactor RNA-Seq experiments with respect to "
            "biological variation",
            "McCarthy, D. J. and Chen, Y. and Smyth, G. K.",
            "Nucleic Acids Research",
            2012,
        ),
        Citation(
            "voom: precision weights unlock linear model analysis tools for RNA-seq read counts",
            "Law, C. W. and Chen, Y. and Shi, W. and Smyth, G. K.",
            "Genome Biology",
            2014,
        ),
        Citation(
            "Linear models and empirical Bayes methods for assessing differential expression in "
            "microarray experiments",
            "Smyth, G. K.",
            "Statistical Applications in Genetics and Molecular Biology",
            2004,
        ),
        Citation(
            "Controlling the false discovery rate: a practical and powerful approach to multiple "
            "testing",
            "Benjamini, Y. and Hochberg, Y.",
            "Journal of the Royal Statistical Society, Series B",
            1995,
        ),
    ),
    departures="Contrasts and F use each gene's own covariance, which limma approximates under "
    "voom's weights. A threshold on edgeR's tests uses the signed root of their statistic.",
    method=_method,
    inputs=(DATA,),
    claim="difference",
)

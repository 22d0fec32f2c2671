from typing import Literal

from genomix_desktop.api import DATA, Citation, Node, Params, Stored, param


class DifferentialParams(Params):
    fdr: float = param(
        0.05,
        "False discovery rate (FDR)",
        "The share of the features called different that may be there by chance.",
        gt=0,
        le=1,
    )
    only: tuple[str, ...] = param(
        (),
        "Compare only (contrast)",
        "Two or more classes; the first that you tick is the reference. Left empty, all are "
        "compared at once, with the one that reads as a control as the reference.",
        editor="class",
    )
    logarithm: Literal["automatic", "yes", "no"] = param(
        "automatic",
        "Take logarithms (log2 transform)",
        "Amounts such as TPM and intensities are tested as log2(x + 1), since their noise grows "
        "with their size. Automatic does so unless the values look logged or bounded already.",
        advanced=True,
    )
    count_test: Literal["voom", "negative_binomial"] = param(
        "voom",
        "Test for raw counts",
        "Voom is limma's test of weighted log counts. The negative binomial likelihood-ratio test "
        "is edgeR's: it finds a little more, but extreme samples mislead it, so that on patients "
        "it calls genes even for shuffled labels. Other data gets a moderated t-test.",
        advanced=True,
    )

    def summary(self) -> str:
        return f"FDR < {self.fdr:g}"


def _method(params: DifferentialParams, figures: Stored) -> str:
    tests = {
        "negative_binomial": "a negative binomial likelihood-ratio test with TMM library sizes and "
        "empirical Bayes dispersions",
        "voom": "a moderated test with TMM library sizes and voom weights",
        "moderated": "an empirical Bayes moderated test",
        "moderated_arcsine": "an empirical Bayes moderated test of arcsine square roots",
    }
    if figures and "test" not in figures:
        return "Features were ranked by their difference between the clusters, without p-values."
    either = f"{tests[params.count_test]} (counts) or {tests['moderated']} (other values)"
    logged = "Values were transformed as log2(x + 1). " if figures.get("logged") else ""
    return (
        f"{logged}Each feature was tested for a difference between the classes by "
        f"{tests.get(figures.get('test', ''), either)}, at a Benjamini-Hochberg false discovery "
        "rate of {fdr}."
    )


DIFFERENTIAL = Node(
    id="differential",
    title="Differential analysis",
    help="Finds the genes or other features that differ between the classes, allowing for how "
    "many are tested. Give it raw counts rather than normalised ones, if you have them.",
    code="genomix_evaluation.differential.node:run",
    params=DifferentialParams,
    version=3,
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
    departures="The classes are the only term in the model: there are no covariates or pairs.",
    method=_method,
    inputs=(DATA,),
    claim="difference",
)

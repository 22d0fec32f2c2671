"""What the checks add to a template, from the files to its result, in one process."""

import time
from contextlib import ExitStack
from pkgutil import resolve_name
from unittest.mock import patch

from tests.benchmarks.harness import DATA, Row
from tests.support import load, result_of, template

CHECKS = (
    "genomix_desktop.io.labels.subject_column",
    "genomix_desktop.learning.running.sample_quality",
    "genomix_desktop.learning.training.related_samples",
    "genomix_desktop.learning.checking._verdict",
)
TUMOURS = "rnaseq/brca_er_counts.tsv.gz", "rnaseq/brca_er_samples.csv", "ER"
PAIRS = "design/airway_counts.tsv.gz", "design/airway_samples.csv", "treatment"
CLINICAL = "breast/metabric_zscores.csv.gz", "formats/cbioportal_metabric/data_clinical_patient.txt"
PROTEINS = "proteins/human_families.fasta", "proteins/human_families_labels.csv", "family"
RUNS = (
    *((name, TUMOURS) for name in ("differential-genes", "quick-clusters", "find-subtypes")),
    ("compare-classifiers", TUMOURS),
    ("differential-genes", PAIRS),
    *(
        (name, (*CLINICAL, "pam50_claudin_subtype"))
        for name in ("differential-genes", "quick-clusters")
    ),
    ("compare-classifiers", PROTEINS),
)


class Stopwatch:
    """Adds up the time inside some functions, counting calls within each other once."""

    def __init__(self):
        self.seconds, self._depth = 0.0, 0

    def around(self, function):
        def timed(*arguments):
            began, self._depth = time.process_time(), self._depth + 1
            try:
                return function(*arguments)
            finally:
                self._depth -= 1
                self.seconds += 0 if self._depth else time.process_time() - began

        return timed


def _run(name, file, sheet, label):
    watch, began = Stopwatch(), time.process_time()
    with ExitStack() as patches:
        for target in CHECKS:
            patches.enter_context(patch(target, watch.around(resolve_name(target))))
        data = load(DATA / file, samples=str(DATA / sheet), label=label)
        result_of(template(name, data)["result"])
    return watch.seconds, time.process_time() - began


def measure():
    _run("quick-clusters", *TUMOURS)  # It pays for the imports.
    for name, files in RUNS:
        checks, whole = _run(name, *files)
        remark = f"{checks:.2f} of {whole:.2f} CPU s"
        yield Row(
            f"{name}, {files[0]}",
            100 * checks / (whole - checks),
            "%",
            target="25 %",
            remark=remark,
        )

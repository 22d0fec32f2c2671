"""How often Evaluate's 95 % intervals miss the true score, on simulated studies."""

from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from genomix_desktop.api import Dataset
from genomix_desktop.testing import origin, run
from tests.benchmarks.harness import Row
from tests.support import context, node, result_of, template

FRESH_SAMPLES = 5000


@dataclass(frozen=True)
class Study:
    name: str
    sizes: tuple
    """Unrelated samples in each class."""
    runs: int = 400
    model: str = "logistic"
    """A classifier, or a template."""
    features: int = 50
    gap: float = 0.0
    """Between the means of two classes, in standard deviations."""
    copies: int = 1
    """Samples from each patient, who explains half of the variance."""
    params: dict = field(default_factory=dict)

    def data(self, rng, sizes):
        y = np.repeat(np.arange(len(sizes)), sizes)
        values = rng.normal(size=(len(y), self.features))
        values += self.gap / np.sqrt(self.features) * y[:, None]
        if self.copies == 1:
            return Dataset.of(values, y)
        patient = np.arange(len(y)).repeat(self.copies)
        values = values[patient] + rng.normal(size=(len(patient), self.features))
        data = Dataset.of(values, y[patient])
        samples = data.samples.assign(patient=patient.astype(str))
        return replace(data, samples=samples, group="patient")

    def intervals(self, seed):
        """By score: the interval's ends, and the true value."""
        rng = np.random.default_rng(seed)
        data = origin(self.data(rng, self.sizes))
        if self.model == "compare-classifiers":
            evaluate = template(self.model, data)["result"]
        else:
            evaluate = node("evaluate", self.params, models=[node(self.model, data=data)])
        truth = {"balanced accuracy": 1 / len(self.sizes), "AUC": 0.5}
        if self.gap:
            fresh = self.data(rng, (FRESH_SAMPLES // 2,) * 2)
            models = [run(model, context(seed)) for model in evaluate.inputs["models"]]
            predict = node("predict", models=models, data=fresh)
            predicted = result_of(predict, seed).tables["samples"]["predicted"]
            labels = np.array(fresh.classes)[fresh.y]
            truth = {"balanced accuracy": balanced_accuracy_score(labels, predicted)}
        table = result_of(evaluate, seed).tables["scores"]
        ends = zip(table["score"], table["95 % low"], table["95 % high"], strict=True)
        return {name: (low, high, truth[name]) for name, low, high in ends if name in truth}

    def row(self):
        runs = [self.intervals(seed) for seed in range(self.runs)]
        found = {name: np.array([each[name] for each in runs]).T for name in runs[0]}
        missed = {
            name: 100 * np.mean((true < low) | (true > high))
            for name, (low, high, true) in found.items()
        }
        low, high, true = found["balanced accuracy"]
        remark = f"{np.mean(true < low):.1%} too high; mean width {np.mean(high - low):.2f}"
        if "AUC" in missed:
            remark += f"; the AUC's misses {missed['AUC']:.1f} %"
        what = f"Misses: {self.name}, {self.model}, {self.runs:,} runs"
        return Row(what, missed["balanced accuracy"], "%", target="about 5 %", remark=remark)


STUDIES = (
    Study("noise, 6/6", (6, 6), 1000),
    Study("noise, 10/10", (10, 10)),
    Study("noise, 30/30", (30, 30)),
    Study("noise, 5/25", (5, 25)),
    Study("noise, 10/10/10", (10, 10, 10)),
    Study("noise, 250/250", (250, 250)),
    Study("noise, 10/10 patients with 3 samples each", (10, 10), copies=3),
    Study("noise, 15/15, 3 repeats", (15, 15), params={"folds": 5, "repeats": 3}),
    Study("noise, 30/30, hold-out", (30, 30), params={"scheme": "hold_out"}),
    Study("signal, 6/6", (6, 6), 200, gap=4),
    Study("signal, 30/30", (30, 30), 200, gap=2.5),
    Study("signal, 250/250", (250, 250), 200, gap=2.5),
    Study("noise, 6/6", (6, 6), 400, "knn"),
    Study("noise, 6/6, 5 features", (6, 6), features=5),
    Study("noise, 6/6", (6, 6), 300, "compare-classifiers"),
    Study("noise, 30/30", (30, 30), 100, "compare-classifiers"),
)


def measure():
    yield from map(Study.row, STUDIES)

"""A step gets the sample columns that it declares, and what they shaped is never tested on them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import somersd
from sklearn.metrics import balanced_accuracy_score, r2_score

from genomix_desktop.api import (
    DATA,
    Classifier,
    ClassifierParams,
    Dataset,
    Node,
    Port,
    Range,
    Result,
    Table,
    Transformer,
    UserError,
    param,
)
from genomix_desktop.learning import Training, make_folds
from genomix_desktop.testing import check_node, make_step, origin, run
from tests.support import context, node, noise, result_of


def study(seed=0):
    """Pure noise, with survival and a label that have nothing to do with it."""
    rng, data = np.random.default_rng(seed), noise(seed, 80, 2000)
    columns = {"os_months": rng.exponential(50, 80), "os_status": 1, "age": rng.normal(60, 9, 80)}
    return replace(data, samples=data.samples.assign(**columns, run=list("ab") * 40))


class Screen:
    """Keeps the genes that go best with the months survived."""

    def fit(self, values, y=None, samples=None, columns=None):
        given = samples if columns is None else columns
        months = y[:, 0] if given is None else given["os_months"].to_numpy()
        self.fitted_with_ = None if given is None else list(given)
        self.kept_ = np.argsort(-np.abs((months - months.mean()) @ values))[:40]
        return self

    def transform(self, values, columns=None):
        self.transformed_with_ = columns
        return values[:, self.kept_]


class Pick(Screen):
    def fit(self, values, sets):
        self.kept_ = sets.tables["set"]["place"]
        return self


PICK = Transformer(
    id="pick",
    title="Pick",
    help="Keeps a set.",
    code=f"{__name__}:Pick",
    inputs=(DATA, Port("sets", ("gene_sets",))),
)


def choose_set(params, step, context):
    data = step.source.data()
    kept = Screen().fit(data.values, samples=data.samples).kept_
    return Result("Chosen.", tables={"set": Table.of({"place": kept})})


def screen(data, **declared):
    spec = Transformer(id="screen", title="Screen", help="", code=f"{__name__}:Screen", **declared)
    return make_step(spec, data=data if hasattr(data, "spec") else origin(data))


def explained(step):
    clustering = run(node("kmeans", {"clusters": 2}, data=step), context())
    return result_of(node("explain_clusters", clustering=clustering))


def as_survival(data):
    settings = {"outcome": "survival", "label": "os_months", "event": "os_status"}
    return run(node("choose_label", settings, data=data))


@pytest.mark.parametrize(
    "screened",
    [
        lambda data: screen(data, needs=("samples",)),
        lambda data: screen(data, columns=("os_months",)),
        lambda data: screen(replace(data, covariates=("os_months",)), roles=("covariate",)),
        lambda data: screen(as_survival(data), uses_labels=True, outcomes=("survival",)),
        lambda data: run(node("stack", data=[screen(data, columns=("os_months",))])),
    ],
)
def test_genes_screened_on_survival_give_no_log_rank_p(screened):
    result = explained(screened(study()))
    assert not any("rank" in name for name in result.figures)
    assert any("Survival is not shown" in note for note in result.notes)


def screen_plainly(params, step, context):
    data = step.source.data()
    kept = Screen().fit(data.values, samples=data.samples).kept_
    return Result(
        "Kept.", data=data.with_values(data.values[:, kept], data.features[:40], data.kind)
    )


def halve(params, step, context):
    data = step.source.data()
    return Result("Halved.", data=replace(data, values=data.values / 2))


def plain(code, data, gives="data", **declared):
    spec = Node(
        id=code, title=code, help="", code=f"{__name__}:{code}", inputs=(DATA,), gives=gives
    )
    return run(make_step(replace(spec, **declared), data=origin(data)))


@pytest.mark.parametrize(
    "screened",
    [
        lambda data: plain("screen_plainly", data),
        lambda data: plain("screen_plainly", data, columns=("os_months",)),
        lambda data: run(
            node("stack", data=[plain("screen_plainly", data, columns=("os_months",))])
        ),
        lambda data: make_step(
            PICK, data=origin(data), sets=plain("choose_set", data, "gene_sets")
        ),
    ],
)
def test_a_plain_node_or_a_plugins_wire_cannot_hide_what_it_read(screened):
    step = screened(study())
    assert not any("rank" in name for name in explained(step).figures)
    assert result_of(node("heat_map", data=step)).tone == "doubt"
    for claim in (
        node("differential", data=step),
        node("evaluate", models=[node("logistic", data=step)]),
    ):
        with pytest.raises(UserError, match=r"even noise|No fair score"):
            result_of(claim)


def test_a_plain_node_that_reads_no_column_need_not_say_so():
    assert any("rank" in name for name in explained(plain("halve", study())).figures)


def test_a_plugins_own_port_is_wired_for_the_contract_check():
    with pytest.raises(AssertionError, match="sets=run"):
        check_node(PICK)
    check_node(PICK, data=study(), sets=plain("choose_set", study(), "gene_sets"))


def test_unscreened_noise_does_get_its_log_rank_p():
    assert any("rank" in name for name in explained(origin(study())).figures)


def test_a_column_that_was_not_read_is_still_compared():
    result = explained(screen(study(), columns=("os_months",)))
    assert "run" in result.tables["clinical"]["column"]
    assert "clinical" not in explained(screen(study(), needs=("samples",))).tables


def test_a_step_gets_just_its_columns_for_just_the_rows_at_hand():
    data = study()
    step = screen(data, columns=("os_months",))
    fitted = Training.on([step], context()).subset(np.arange(60)).fit(step)
    fitted.transform(np.arange(60, 80))
    assert fitted.estimator.fitted_with_ == ["os_months"]
    pd.testing.assert_frame_equal(
        fitted.estimator.transformed_with_, data.samples[["os_months"]][60:]
    )


def test_a_column_that_is_read_of_held_out_samples_cannot_be_the_outcome():
    reading = screen(study(), columns=("os_months", "run"))
    model = node("logistic", data=run(node("choose_label", {"label": "run"}, data=reading)))
    with pytest.raises(UserError, match="cannot be the outcome"):
        result_of(node("evaluate", models=[model]))


def test_differences_are_not_tested_after_a_step_that_read_a_column():
    with pytest.raises(UserError, match="even noise test as significant"):
        result_of(node("differential", data=screen(study(), needs=("samples",))))


def test_each_outcome_scores_as_the_libraries_do():
    rng, rows = np.random.default_rng(0), np.arange(80)
    data, guesses = study(), rng.normal(60, 9, 80)
    classes = rng.integers(2, size=80)
    assert data.outcome.score(rows, classes) == approx(balanced_accuracy_score(data.y, classes))
    number = replace(data, label=None, response=("age",)).outcome
    assert number.score(rows, guesses) == approx(r2_score(data.samples["age"], guesses))
    survival = as_survival(data).data().outcome
    # Without censoring, the C-index is Somers' D on a scale from 0 to 1.
    expected = (1 + somersd(-data.samples["os_months"], guesses).statistic) / 2
    assert survival.score(rows, guesses) == approx(expected)


def test_censored_samples_are_compared_only_while_they_were_followed():
    table = pd.DataFrame({"time": [1.0, 2, 3, 4], "event": [1, 0, 1, 0]}, index=list("abcd"))
    data = replace(Dataset.of(np.eye(4)), samples=table, response=("time", "event"))
    # Comparable: a with b, c and d, and c with d. Only c and d are in the wrong order.
    assert data.outcome.score(np.arange(4), np.array([9, 1, 2, 3])) == 3 / 4


def test_folds_spread_events_and_numbers_evenly():
    data = study()
    events = (np.arange(80) < 8).astype(int)
    survival = as_survival(replace(data, samples=data.samples.assign(os_status=events)))
    folds = make_folds(Training.on([survival], context()), 4)
    assert all(1 <= events[fold.test].sum() <= 3 for fold in folds)
    by_age = origin(replace(data, label=None, response=("age",)))
    old = (data.samples["age"] > data.samples["age"].median()).to_numpy()
    assert [old[f.test].sum() for f in make_folds(Training.on([by_age], context()), 4)] == [10] * 4


class RidgeParams(ClassifierParams):
    alpha: float = param(1.0, "Penalty", "L2.", span=Range(1e-2, 1e6, log=True), searched=True)


def test_a_search_tunes_a_model_of_a_number():
    data = noise(0, 60, 5)
    samples = data.samples.assign(dose=data.values @ np.arange(5.0))
    spec = Classifier(
        id="ridge",
        title="Ridge",
        help="",
        code="sklearn.linear_model:Ridge",
        params=RidgeParams,
        outcomes=("number",),
    )
    source = origin(replace(data, samples=samples, label=None, response=("dose",)))
    result = result_of(make_step(spec, data=source, optimizer=node("grid", {"points": 3})))
    assert result.chosen == {"ridge.alpha": approx(1e-2)}
    assert result.tables["trials"]["search R²"].max() > 0.99
    with pytest.raises(UserError, match="needs classes as the outcome"):
        result_of(node("logistic", data=source))

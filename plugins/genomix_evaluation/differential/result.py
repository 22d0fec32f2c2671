"""Differential analysis's finding, figures and tables."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genomix_desktop.api import Array, Result, Table, Tone, UserError, Value, count, listing
from genomix_desktop.plots import Effects, effects, feature_names, volcano_plot
from genomix_desktop.stats import (
    Comparison,
    DifferentialTest,
    class_means,
    feature_blocks,
    on_test_scale,
)

from .plots import diagnostics, heat_map, upset_plot
from .spec import TEST_NAMES, DifferentialParams
from .study import Study

IN_HEAT_MAP, MOST_NAMED = 24, 12
ANNOTATIONS = ("symbol", "chromosome", "start", "end", "biotype")


@dataclass(frozen=True, eq=False)
class Tested:
    study: Study
    test: DifferentialTest
    found: Comparison
    rates: Array
    """Each feature's false discovery rate."""
    each_rates: Array
    """The same for each contrast alone."""
    logged: bool

    @cached_property
    def effect(self) -> Effects:
        return effects(self.found, self.study.data, self.study.contrasts, self.logged)

    def shown(self, features: Array | slice) -> Array:
        """The values in the units of the effects."""
        values = self.study.data.values[:, features]
        sizes = self.found.sizes
        return values if sizes is None else on_test_scale("limma_trend", sizes)(values)


def ranking_result(tested: Tested) -> Result:
    shown, clearest = _shown(tested)
    finding = (
        f"“{tested.study.data.label}” was made by clustering these values, so even noise would "
        f"test as significant and no p-values are given. {clearest} describe the clusters best."
    )
    tables = {"features": _table(tested, {})}
    return replace(shown, finding=finding, summary="ranked only", tables=tables)


def tests_result(tested: Tested, params: DifferentialParams) -> Result:
    study, found, effect = tested.study, tested.found, tested.effect
    passed, names = tested.rates < params.fdr, feature_names(study.data)
    shown, _ = _shown(tested)
    figures: dict[str, Value] = {
        "significant": int(passed.sum()),
        "test": tested.test,
        "contrasts": "; ".join(contrast.title for contrast in study.contrasts[:MOST_NAMED]),
        "design": " + ".join(study.terms),
        **({"reference": study.reference} if study.reference else {}),
        **({"logged": True} if tested.logged else {}),
        **({} if found.correlation is None else {"correlation": found.correlation}),
        **shown.figures,
    }
    columns = {"p_value": found.p_values, "fdr": tested.rates, "significant": passed}
    columns["statistic"] = found.statistic
    plots = [volcano_plot(found, effect, passed, names), *shown.plots]
    tables, sentences = {}, [_claim(tested, params, int(passed.sum()))]
    assert found.t is not None
    if len(study.contrasts) == 1:
        up, down = (int((passed & side).sum()) for side in (effect.size > 0, effect.size < 0))
        other, columns["t"] = study.contrasts[0].above, found.t[0]
        figures |= {"higher": up, "lower": down}
        if study.data.label and not params.interaction:
            figures["positive"] = other
        if passed.any():
            sentences.append(_directions(tested, params, up, down))
    else:
        each = tested.each_rates < params.fdr
        for contrast, t, rates in zip(study.contrasts, found.t, tested.each_rates, strict=True):
            columns |= {f"t: {contrast.title}": t, f"fdr: {contrast.title}": rates}
        tables["contrasts"] = _contrasts_table(tested, each)
        plots += [upset_plot([c.title for c in study.contrasts], each)] if each.any() else []
        if params.contrasts:
            own = zip(study.contrasts, each.sum(axis=1), strict=True)
            sentences.append(f"Each alone: {'; '.join(f'{c.title}, {n:,}' for c, n in own)}.")
        elif not params.interaction:
            sentences.append(f"Changes are against {study.reference}.")
    if passed.any():
        sentences.append(f"The clearest: {listing(names[found.order[passed[found.order]][:3]])}.")
    if tested.logged:
        sentences.append("The values were tested as their log2.")
    tone: Tone = "good" if passed.any() else "neutral"
    return Result(
        " ".join(sentences),
        tone,
        f"{passed.sum():,} differ",
        figures,
        (*plots, *diagnostics(found, names)),
        {"features": _table(tested, columns), **tables},
        verdicts=study.verdicts,
    )


def _directions(tested: Tested, params: DifferentialParams, up: int, down: int) -> str:
    side = tested.study.contrasts[0].above
    if params.interaction:
        return f"With {side}, the change is higher in {up:,} and lower in {down:,}."
    where = "With" if tested.study.data.response else "In"
    return f"{where} {side}, {up:,} {'is' if up == 1 else 'are'} higher and {down:,} lower."


def _claim(tested: Tested, params: DifferentialParams, passed: int) -> str:
    data, contrasts = tested.study.data, tested.study.contrasts
    if params.interaction:
        claim = (
            f"go with “{data.outcome.columns[0]}” in a way that depends on “{params.interaction}”"
        )
    elif data.response:
        claim = f"go with “{data.response[0]}”"
    elif params.contrasts:
        first = f"between {contrasts[0].above} and {contrasts[0].below}"
        claim = "differ " + (
            first if len(contrasts) == 1 else f"in any of {len(contrasts)} contrasts"
        )
    else:
        claim = f"differ between {listing(data.classes[code] for code in np.unique(data.y))}"
    if params.fold_change:
        unit = "log2" if tested.effect.logged else "in their units"
        claim += f" by more than {params.fold_change:g} ({unit})"
    return (
        f"{passed:,} of {count(len(tested.rates), 'feature')} {claim} at a false discovery rate "
        f"of {params.fdr:g} ({TEST_NAMES[tested.test]})."
    )


def _shown(tested: Tested) -> tuple[Result, str]:
    """The heat map of the features that differ most, and the names of the first three."""
    data, order = tested.study.data, tested.found.order
    best = order[np.isfinite(tested.found.effects[:, order]).any(axis=0)][:IN_HEAT_MAP]
    if not len(best):
        raise UserError("Every feature is missing in a whole class, so none can be compared.")
    shown = data.with_values(tested.shown(best), data.features.take(best), "continuous")
    figures = {"features": len(order), "samples": len(data)}
    return Result(figures=figures, plots=(heat_map(shown),)), listing(feature_names(shown)[:3])


def _table(tested: Tested, tests: dict[str, Array]) -> Table:
    """Every feature, the most significant first."""
    data, effect = tested.study.data, tested.effect
    columns = {"feature": np.asarray(data.features.index)}
    columns |= {
        name: data.features[name].to_numpy() for name in ANNOTATIONS if name in data.features
    }
    columns[effect.column] = effect.size
    columns["higher_in"] = np.array(effect.higher.names)[effect.higher.codes]
    if len(effect.each) > 1:
        columns |= {"comparison": np.array(list(effect.each))[effect.which], **effect.each}
    columns |= tests
    if data.label:
        codes, y = np.unique(data.y, return_inverse=True)
        means = np.hstack([class_means(tested.shown(b), y) for b in feature_blocks(data.values)])
        columns |= {
            f"mean in {data.classes[c]}": mean for c, mean in zip(codes, means, strict=True)
        }
    return Table.of({name: column[tested.found.order] for name, column in columns.items()})


def _contrasts_table(tested: Tested, passed: Array) -> Table:
    sizes = tested.found.effects
    return Table.of(
        {
            "contrast": [contrast.title for contrast in tested.study.contrasts],
            "significant": passed.sum(axis=1),
            "higher": (passed & (sizes > 0)).sum(axis=1),
            "lower": (passed & (sizes < 0)).sum(axis=1),
        }
    )

from itertools import groupby

from tests.plugins.optimizers.driving import LINE, drive, optimizer


def test_hyperband_runs_the_published_brackets():
    history = drive(optimizer("hyperband", trials=10, halvings=4), LINE, lambda c: c["x"])
    rungs = [(len(list(same)), round(81 * b)) for b, same in groupby(t.budget for t in history)]
    # Algorithm 1 of Li et al. for R = 81 and η = 3. The last two brackets' full rungs adjoin.
    assert rungs == [
        *[(81, 1), (27, 3), (9, 9), (3, 27), (1, 81)],
        *[(34, 3), (11, 9), (3, 27), (1, 81)],
        *[(15, 9), (5, 27), (1, 81)],
        *[(8, 27), (2 + 5, 81)],
    ]


def test_hyperband_promotes_the_best_and_not_the_failed():
    def score(config):
        return None if config["x"] > 0.8 else config["x"] - 1

    tried = [t.config["x"] for t in drive(optimizer("hyperband", trials=1), LINE, score)]
    best = sorted((x for x in tried[:9] if x <= 0.8), reverse=True)
    assert max(tried) > 0.8
    assert tried[9:] == [*best[:3], best[0]]

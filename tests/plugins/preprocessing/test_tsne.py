import numpy as np
from sklearn import datasets, manifold

from genomix_desktop.stats.neighbours import nearest_neighbours
from tests.plugins.preprocessing.fitting import DRAWN, LEFT_OUT, WINE, fit


def test_tsne_keeps_neighbours_as_well_as_scikit_learn():
    values = datasets.load_digits().data[:120]
    ours = fit("tsne", {"perplexity": 15}, values).output.values
    theirs = manifold.TSNE(perplexity=15, max_iter=500, random_state=0).fit_transform(values)
    assert manifold.trustworthiness(values, ours) > manifold.trustworthiness(values, theirs) - 0.01


def test_tsne_places_held_out_samples_in_their_own_cluster():
    values, y = datasets.make_blobs(len(WINE), 8, centers=3, random_state=0)
    fitted = fit("tsne", {}, values, DRAWN)
    closest = nearest_neighbours(fitted.output.values, fitted.transform(LEFT_OUT).values, 1)[:, 0]
    assert np.array_equal(y[DRAWN][closest], y[LEFT_OUT])

"""No modules import each other in a circle, even for type checking."""

import grimp
import numpy as np
from scipy.sparse.csgraph import connected_components

from tests.support import ROOT

DATA_AND_ITS_RECIPE = {"data", "plots", "recipe", "results", "specs"}


def test_the_only_circle_is_of_data_and_its_recipe():
    plugins = (folder.name for folder in ROOT.glob("plugins/genomix_*"))
    graph = grimp.build_graph("genomix_desktop", *plugins, cache_dir=None)
    modules = np.array(sorted(graph.modules))
    links = [np.isin(modules, [*graph.find_modules_directly_imported_by(str(m))]) for m in modules]
    _, circle = connected_components(np.array(links), connection="strong")
    circular = modules[np.bincount(circle)[circle] > 1]
    assert set(circular) == {f"genomix_desktop.api.{name}" for name in DATA_AND_ITS_RECIPE}

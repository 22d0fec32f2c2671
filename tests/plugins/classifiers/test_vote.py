import numpy as np
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from genomix_desktop.testing import origin
from tests.simulated_classes import fitted, shifted
from tests.support import node


@pytest.mark.parametrize("voting", ["soft", "hard"])
def test_a_vote_is_scikit_learns(voting):
    data = shifted(80, gap=1)
    source = origin(data)
    members = [node("knn", {"neighbours": k}, data=source) for k in (3, 7)]
    vote = node("vote", {"voting": voting}, members=[*members, node("logistic", data=source)])
    peers = [("a", KNeighborsClassifier(3)), ("b", KNeighborsClassifier(7))]
    peer = VotingClassifier([*peers, ("c", LogisticRegression())], voting=voting)
    expected = peer.fit(scale(data.values), data.y).predict(scale(data.values))
    assert fitted(vote).predict(np.arange(80)).tolist() == expected.tolist()

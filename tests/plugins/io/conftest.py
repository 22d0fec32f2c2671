import pytest

from genomix_desktop import io
from genomix_desktop.api import UserError
from tests.support import context


@pytest.fixture
def read():
    """The data, and the notes as one text."""

    def read(*paths, **options):
        loaded = io.read(*paths, context=context(), only_looking=True, **options)
        return loaded.data, " ".join(loaded.notes)

    return read


@pytest.fixture
def refusal(read):
    def refusal(*paths, **options):
        with pytest.raises(UserError) as caught:
            read(*paths, **options)
        assert paths[0].name in str(caught.value) and str(paths[0].parent) not in str(caught.value)
        return str(caught.value)

    return refusal

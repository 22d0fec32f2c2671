import gzip
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

from genomix_desktop.engine.session import Session  # noqa: E402
from genomix_desktop.engine.store import Store  # noqa: E402
from genomix_desktop.stats.structure import test as structure  # noqa: E402
from genomix_fetch.web import MOCK_VARIABLE  # noqa: E402
from tests import support  # noqa: E402
from tests.plugins.fetch.server import serving  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def services():
    """Stands in for every public service, here and in every process that a test starts."""
    with serving() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv(MOCK_VARIABLE, server.address)
        patch.delenv("NCBI_API_KEY", raising=False)
        yield server


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has a cache and settings of its own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GENOMIX_HOME", str(folder))
    return folder


@pytest.fixture
def shared():
    """The folder of real data beside the checkout; the test is skipped without it."""
    if not (support.SHARED / "data").is_dir():
        pytest.skip("no ../shared folder")
    return support.SHARED


@pytest.fixture(scope="session")
def warm_workers():
    """Workers pass from test to test, since each takes a second or two to start."""
    workers = []
    yield workers
    for worker in workers:
        worker.close()


@pytest.fixture
def make_session(warm_workers, tmp_path_factory):
    """Each session has a store of its own, as on another machine."""
    sessions = []

    def make(registry=None, cores=2):
        store = Store(tmp_path_factory.mktemp("store"))
        session = Session(registry or support.registry_with_trouble(), store, cores)
        session.pool.idle = warm_workers
        close = session.close

        def close_but_keep_warm():
            session.pool.idle = []
            close()

        session.close = close_but_keep_warm
        sessions.append(session)
        return session

    yield make
    for session in sessions:
        session.close()


@pytest.fixture
def session(make_session):
    return make_session()


@pytest.fixture
def few_nulls(monkeypatch):
    """Just enough nulls to reach p = 0.05."""
    monkeypatch.setattr(structure, "NULLS", 19)
    monkeypatch.setattr(structure, "GRADIENT_NULLS", 19)


@pytest.fixture
def write(tmp_path):
    """Writes {name: text or bytes}, and gives the paths."""

    def write(files):
        files = files if isinstance(files, dict) else {"data.csv": files}
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(gzip.compress(content) if ".gz" in name else content)
        return [tmp_path / name for name in files]

    return write

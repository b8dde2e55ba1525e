import gc
import os
import random
import socket

import pytest
from joblib.externals.loky import get_reusable_executor
from sklearn.ensemble import RandomForestRegressor

from pairsim import load_corpus
from pairsim.corpora.sources import is_present
from pairsim.evaluation import uncertainty
from pairsim.tools.running import execute, schedule, staging
from pairsim.tools.running.in_process import run_here, with_parameters


def pytest_configure():
    """Give each test one core, in the kernels that it starts too.

    The tests themselves run side by side, so a library's threads would only wait for each other,
    and joblib's workers would spend longer on their imports than on the sample.
    """
    for name in (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "LOKY_MAX_CPU_COUNT",
    ):
        os.environ[name] = "1"


def pytest_collection_finish():
    """The libraries stay to the end, so the garbage collector need not search them each time."""
    gc.freeze()


@pytest.fixture
def two_cores(monkeypatch):
    """For a test of work that joblib shares among processes."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    yield
    get_reusable_executor().shutdown()


@pytest.fixture
def no_kernel(monkeypatch):
    """Run a command's notebooks in this process: a kernel would import every library again."""

    def run(source, target, parameters, shared=False):
        notebook = with_parameters(source, parameters)
        run_here(notebook["cells"], {})
        execute.save(notebook, target)

    monkeypatch.setattr(execute, "execute", run)
    monkeypatch.setattr(staging, "execute", run)
    monkeypatch.setattr(schedule, "AT_ONCE", 1)


@pytest.fixture
def quickly(no_kernel, monkeypatch):
    """With small forests and few draws too, where it does not matter how good those are."""
    monkeypatch.setattr(RandomForestRegressor.__init__, "__defaults__", (10,))
    monkeypatch.setattr(uncertainty, "progress", lambda draws, label: draws[:200])


@pytest.fixture(autouse=True, scope="session")
def no_downloads():
    """Send every download to a loopback port that we hold and that refuses connections."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("PAIRSIM_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def real_corpus():
    def load(name):
        if not is_present(name):
            pytest.skip(f"{name} is not in the data folder")
        return load_corpus(name)

    return load


@pytest.fixture
def english_sample():
    return load_corpus("sample-en")


@pytest.fixture
def french_sample():
    return load_corpus("sample-fr")


@pytest.fixture(params=range(4))
def random_pairs(request):
    """Short pairs over a few words, so that repeats, overlaps and empty sentences are common."""
    rng = random.Random(request.param)
    words = "the The a cat cats run running not , . 1,200 café l'eau well-known None".split(" ")  # noqa: SIM905
    return [
        tuple(" ".join(rng.choices(words, k=rng.randrange(9))) for _ in range(2)) for _ in range(40)
    ]

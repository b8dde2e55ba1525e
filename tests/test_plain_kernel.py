"""The numbered notebooks on the sample, in a kernel that has none of our runner's variables."""

import os

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

from pairsim.files import NOTEBOOKS
from pairsim.tools.running.execute import closing_event_loop

# JupyterLab drops output above 1,000 messages a second, so a whole notebook may not send more.
WIDGET_MESSAGES = 1000
# The forests are small here. `pairsim run --check` grows them whole, each notebook in a new kernel.
FRESH_START = """
import gc
from sklearn.ensemble import RandomForestRegressor
RandomForestRegressor.__init__.__defaults__ = (5,)
gc.freeze()  # or the reset would search every library for garbage
%reset -f
"""


class CountingClient(NotebookClient):
    widget_messages = 0

    def process_message(self, msg, cell, cell_index):
        self.widget_messages += msg["msg_type"].startswith("comm_")
        return super().process_message(msg, cell, cell_index)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("plain")


@pytest.fixture(scope="module")
def kernel(folder):
    """One for all the notebooks, since importing the libraries takes longer than most of them."""
    env = {k: v for k, v in os.environ.items() if k not in ("TQDM_DISABLE", "MPLBACKEND")}
    manager = AsyncKernelManager()
    with closing_event_loop():
        run_sync(manager.start_kernel)(
            cwd=folder, env=env | {"PAIRSIM_DATA": str(folder / "no-data")}
        )
    yield manager
    with closing_event_loop():
        run_sync(manager.shutdown_kernel)(now=True)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("[0-9]*.ipynb")), ids=lambda p: p.stem)
def test_a_notebook_runs_quietly(path, folder, kernel):
    notebook = nbformat.read(path, 4)
    (cell,) = [c for c in notebook.cells if "parameters" in c.metadata.get("tags", [])]
    cell.source += f"\ndata, out_dir = 'sample', {str(folder)!r}"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(FRESH_START))
    client = CountingClient(notebook, kernel)
    with closing_event_loop():
        cells = client.execute().cells
        client.kc.stop_channels()
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert client.widget_messages < WIDGET_MESSAGES

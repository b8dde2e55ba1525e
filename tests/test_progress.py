"""Quick work shows nothing, and slow work a bar, in a kernel and in a terminal."""

import io
import sys

import pytest
from jupyter_client.manager import start_new_kernel

from pairsim.progress import progress

LOOPS = {
    "items": "for _ in progress(range(4), 'Waiting'): sleep(pause)",
    "no total": "for _ in progress(iter(range(4)), 'Waiting'): sleep(pause)",
    "by hand": "with progress(None, 'Waiting', total=4) as bar:\n"
    "    for _ in range(4): sleep(pause); bar.update()",
}
# tqdm's clock runs only while the code "sleeps", so these tests neither wait nor depend on load.
CLOCK = """
import tqdm.std
now = [0.0]
tqdm.std.time = lambda: now[0]
def sleep(seconds): now[0] += seconds
"""


@pytest.fixture(scope="module")
def messages():
    """What a piece of code makes a plain kernel send, apart from its status."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TQDM_DISABLE", raising=False)
        manager, client = start_new_kernel()

    def run(code):
        sent = []
        reply = client.execute_interactive(code, output_hook=sent.append, timeout=300)
        assert reply["content"]["status"] == "ok", reply["content"]
        return [m for m in sent if m["msg_type"] not in ("status", "execute_input")]

    run(CLOCK + "from pairsim.progress import progress\nfrom pairsim.text import preprocess")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("code", [*LOOPS.values(), "words = preprocess('Prices rose fast.')"])
def test_quick_work_sends_nothing(messages, code):
    assert messages(f"pause = 0.4\n{code}\npass") == []


@pytest.mark.parametrize("loop", LOOPS)
def test_slow_work_shows_one_bar_and_takes_it_away(messages, loop):
    sent = messages(f"pause = 1\n{LOOPS[loop]}\npass")
    (shown,) = [m["content"]["data"] for m in sent if m["msg_type"] == "display_data"]
    assert "Waiting" in shown["text/plain"]
    widget = shown["application/vnd.jupyter.widget-view+json"]["model_id"]
    assert widget in [m["content"]["comm_id"] for m in sent if m["msg_type"] == "comm_close"]
    assert len(sent) < 60


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "pause", "disable", "seen"),
    [
        (Terminal, 1, "", True),
        (Terminal, 0.4, "", False),
        (Terminal, 1, "1", False),
        (io.StringIO, 1, "", False),
    ],
)
def test_outside_a_kernel_only_a_terminal_sees_slow_work(monkeypatch, stream, pause, disable, seen):
    done = []
    monkeypatch.setattr("tqdm.std.time", lambda: pause * len(done))
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setenv("TQDM_DISABLE", disable)
    for item in progress(range(4), "Waiting"):
        done.append(item)
    text = sys.stderr.getvalue()
    assert done == [0, 1, 2, 3]
    assert ("Waiting" in text and "3/4" in text) if seen else text == ""
    assert "\n" not in text

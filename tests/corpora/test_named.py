"""Downloads, checksums and stand-ins, against a server on loopback."""

import errno
import hashlib
import shutil
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from pairsim import DataError, load_corpus
from pairsim.corpora import sources
from pairsim.corpora.named import OPEN_CORPORA, choose_corpus, is_sample
from pairsim.corpora.sources import SOURCES, Unavailable
from pairsim.files import SAMPLE
from pairsim.tools.commands.cli import main

CONTENT = b"sentence1\tsentence2\tlabel\nIt rains.\tRain falls.\t1\nIt snows.\tIt is dry.\t0\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path))
    for name in SOURCES:
        checksums = {"train.tsv": hashlib.sha256(CONTENT).hexdigest()}
        monkeypatch.setitem(SOURCES, name, SOURCES[name]._replace(checksums=checksums))
    return tmp_path


@pytest.fixture
def waits(monkeypatch):
    """The seconds for which a download has paused. No real time passes."""
    seconds = []
    clock = SimpleNamespace(sleep=seconds.append, monotonic=lambda: sum(seconds))
    monkeypatch.setattr(sources, "time", clock)
    return seconds


@pytest.fixture
def mirror(folder, waits, monkeypatch):
    """Maps a path to its answers, in turn: a status, bytes or a function. The last one is repeated.

    The length announced is at least that of the whole file, and None hangs up without a word.
    """
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answers = served.get(self.path, [404])
            answer = answers.pop(0) if answers[1:] else answers[0]
            if callable(answer):
                return answer(self)
            if isinstance(answer, threading.Event):  # a byte now and then, until it is set
                self.send_response(200)
                self.end_headers()
                while not answer.wait(0.01):
                    self.wfile.write(b"s")
                return None
            if not isinstance(answer, bytes):
                return answer and self.send_error(answer)
            self.send_response(200)
            self.send_header("Content-Length", str(max(len(CONTENT), len(answer))))
            self.end_headers()
            return self.wfile.write(answer)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PAIRSIM_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield served
        server.shutdown()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_corpus_is_downloaded_once(mirror):
    mirror["/paws/train.tsv"] = [CONTENT]
    assert load_corpus("paws").label.tolist() == [1, 0]
    mirror.clear()
    assert load_corpus("paws").id.tolist() == ["train-1", "train-2"]


def test_a_download_cut_short_leaves_nothing(mirror, folder):
    mirror["/paws/train.tsv"] = [CONTENT[:20]]
    with pytest.raises(Unavailable, match="cut short"):
        load_corpus("paws")
    assert files_in(folder) == []


def test_a_download_that_trickles_has_a_deadline(mirror, folder, monkeypatch):
    monkeypatch.setattr(sources, "DEADLINE_SECONDS", 0.1)
    mirror["/paws/train.tsv"] = [over := threading.Event()]
    try:
        with pytest.raises(Unavailable, match="more than 0.1 seconds"):
            load_corpus("paws")
        assert choose_corpus("paws", "auto") == "sample-en"
    finally:
        over.set()
    assert files_in(folder) == []


@pytest.mark.parametrize("failure", [500, 503, 429, CONTENT[:20], None])
def test_a_passing_failure_does_not_change_the_corpus(mirror, failure):
    mirror["/msrp/train.tsv"] = [failure, failure, CONTENT]
    mirror["/msrp-tokenised/train.tsv"] = [CONTENT]
    assert choose_corpus("msrp") == "msrp"


def come_back(status, after):
    def answer(handler):
        handler.send_response(status)
        handler.send_header("Retry-After", after)
        handler.end_headers()

    return answer


@pytest.mark.parametrize(("status", "after", "wait"), [(429, "7", 7), (503, "soon", 0.5)])
def test_a_download_waits_as_long_as_the_server_asks(mirror, waits, status, after, wait):
    mirror["/paws/train.tsv"] = [come_back(status, after), CONTENT]
    assert choose_corpus("paws") == "paws" and waits == [wait]


def test_the_server_may_ask_for_a_wait_by_a_date(mirror, waits):
    date = formatdate(time.time() + 100, usegmt=True)
    mirror["/paws/train.tsv"] = [come_back(503, date), CONTENT]
    assert choose_corpus("paws") == "paws" and 50 < sum(waits) <= 100


def test_a_wait_that_would_pass_the_deadline_is_not_begun(mirror, waits):
    mirror["/paws/train.tsv"] = [come_back(429, "70"), come_back(429, "70"), CONTENT]
    with pytest.raises(Unavailable, match="HTTP 429"):
        load_corpus("paws")
    assert waits == [70]


@pytest.mark.parametrize("sent", [b"", b"HTTP/1.0 200 OK\r\n\r\nsentence1"])
def test_a_read_that_times_out_is_tried_again(mirror, monkeypatch, sent):
    def stall(handler):
        monkeypatch.setattr(sources, "TIMEOUT_SECONDS", (3, 10))  # for the next attempt
        handler.wfile.write(sent)
        handler.rfile.read()  # until the client hangs up

    monkeypatch.setattr(sources, "TIMEOUT_SECONDS", (3, 0.2))
    mirror["/paws/train.tsv"] = [stall, CONTENT]
    assert choose_corpus("paws") == "paws"


@pytest.mark.parametrize("answers", [[503], [404, CONTENT], [403, CONTENT]])
def test_a_lasting_failure_is_named_and_a_refusal_not_retried(mirror, answers):
    mirror["/paws/train.tsv"] = list(answers)
    with pytest.raises(Unavailable, match=f"HTTP {answers[0]}"):
        load_corpus("paws")


@pytest.mark.parametrize("start", [b"<!DOCTYPE html>", b"\xef\xbb\xbf\n<HTML lang=en>"])
def test_a_sign_in_page_counts_as_offline(mirror, folder, start):
    mirror["/paws/train.tsv"] = [start + b"<p>Please sign in.</p>" * 9]
    assert choose_corpus("paws", "auto") == "sample-en"
    with pytest.raises(Unavailable, match="sign-in page"):
        choose_corpus("paws", "real")
    assert files_in(folder) == []


def test_a_full_disk_is_named_and_is_no_reason_for_the_sample(mirror, monkeypatch):
    def full(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    mirror["/paws/train.tsv"] = [CONTENT]
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space left.*train.tsv"):
        choose_corpus("paws", "auto")


def test_fetch_tries_the_first_source_again(mirror, capsys):
    mirror.update({f"/{name}/train.tsv": [CONTENT] for name in SOURCES})
    mirror["/msrp/train.tsv"] = [503]
    assert main(["fetch"]) == 0
    assert "HTTP 503" in capsys.readouterr().out
    assert choose_corpus("msrp") == "msrp-tokenised"
    mirror["/msrp/train.tsv"] = [CONTENT]
    assert main(["fetch"]) == 0
    assert choose_corpus("msrp") == "msrp"


def test_a_wrong_download_is_an_error_not_a_reason_for_the_sample(mirror, folder):
    mirror["/paws/train.tsv"] = [CONTENT.upper()]
    with pytest.raises(DataError, match="wrong checksum"):
        choose_corpus("paws", "auto")
    assert files_in(folder) == []


def test_a_changed_file_is_reported_and_kept(folder):
    (folder / "paws").mkdir()
    (folder / "paws" / "train.tsv").write_bytes(b"mine")
    with pytest.raises(DataError, match="train.tsv: wrong checksum"):
        choose_corpus("paws", "auto")
    assert (folder / "paws" / "train.tsv").read_bytes() == b"mine"


def test_offline_only_auto_falls_back(folder):
    assert choose_corpus("msrp", "auto") == "sample-en"
    assert choose_corpus("deft2020", "auto") == "sample-fr"
    with pytest.raises(Unavailable, match="PAIRSIM_MIRROR"):
        choose_corpus("msrp", "real")
    with pytest.raises(Unavailable):
        load_corpus("msrp")


def test_msrp_has_a_second_source(mirror):
    mirror["/msrp-tokenised/train.tsv"] = [CONTENT]
    assert choose_corpus("msrp", download=False) == "sample-en"
    assert choose_corpus("msrp", "real") == "msrp-tokenised"


def test_fetch_gets_what_it_can_and_names_the_rest(mirror, folder, capsys):
    mirror.update({f"/{name}/train.tsv": [CONTENT] for name in OPEN_CORPORA})
    del mirror["/sts-news-sr/train.tsv"]
    assert main(["fetch"]) == 1
    said, errors = capsys.readouterr()
    assert "sts-news-sr is not in" in said and "could not get sts-news-sr," in errors
    mirror["/sts-news-sr/train.tsv"] = [CONTENT]
    assert main(["fetch"]) == 0
    assert len(files_in(folder)) == len(OPEN_CORPORA) == 8


def test_the_french_corpus_is_used_as_soon_as_it_is_there(folder):
    shutil.copytree(SAMPLE / "sample-fr", folder / "deft2020")
    assert choose_corpus("deft2020") == "deft2020"
    assert load_corpus("deft2020").scores.shape == (130, 5)
    (folder / "deft2020" / "t1-test.xml").unlink()
    with pytest.raises(DataError, match="lacks t1-test.xml"):
        choose_corpus("deft2020")


def test_unscored_test_pairs_are_left_out_and_another_order_is_warned_of(folder):
    (folder / "deft2020").mkdir()
    for split, scores in (("train", 'scores="1.5,2,2,2,2"'), ("test", "")):
        pair = f'<doc><paire id="1" {scores}><source>a</source><cible>b</cible></paire></doc>'
        (folder / "deft2020" / f"t1-{split}.xml").write_text(pair, encoding="utf-8")
    with pytest.warns(UserWarning, match="Half points come from A1"):
        assert load_corpus("deft2020").pairs.split.tolist() == ["train"]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("msrp", {"train": 4076, "test": 1725}),
        ("msrp-tokenised", {"train": 4076, "test": 1725}),
        ("stsb-fr", {"train": 5749, "dev": 1500, "test": 1379}),
        ("paws", {"dev": 8000, "test": 8000}),
        ("paraphrase-sr", {"train": 835, "test": 359}),
        ("turku", {"dev": 4894, "test": 9636}),
    ],
)
def test_real_corpora_have_their_published_sizes(real_corpus, name, sizes):
    assert real_corpus(name).split.value_counts().to_dict() == sizes


def test_the_new_formats_keep_their_labels_and_rows(real_corpus):
    serbian = real_corpus("paraphrase-sr").groupby("split").label.sum()
    assert serbian.to_dict() == {"train": 386, "test": 167}
    finnish = real_corpus("turku").query("split == 'test'")
    assert 100 * (1 - finnish.label.mean()) == pytest.approx(69.7, abs=0.05)
    french = real_corpus("wivico")
    assert len(french) == french.id.nunique() == 46_525


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["paraphrase-sr", "turku", "wivico"])
def test_a_stand_in_has_the_columns_of_its_corpus(real_corpus, name):
    stand_in = choose_corpus(name, "sample")
    assert is_sample(stand_in)
    assert set(load_corpus(stand_in)) == set(real_corpus(name))

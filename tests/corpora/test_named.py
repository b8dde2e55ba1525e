"""Downloads, checksums and stand-ins, against a server on loopback."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pairsim import DataError, load_corpus
from pairsim.corpora.named import choose_corpus
from pairsim.corpora.sources import SOURCES, Source, Unavailable
from pairsim.files import SAMPLE
from pairsim.running.cli import main

CONTENT = b"sentence1\tsentence2\tlabel\nIt rains.\tRain falls.\t1\nIt snows.\tIt is dry.\t0\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path))
    for name in SOURCES:
        checksums = {"train.tsv": hashlib.sha256(CONTENT).hexdigest()}
        monkeypatch.setitem(SOURCES, name, Source("unused", checksums))
    return tmp_path


@pytest.fixture
def mirror(folder, monkeypatch):
    """Maps a path to the bytes served; the length announced is always that of the whole file."""
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in served:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            return self.wfile.write(served[self.path])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PAIRSIM_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield served
        server.shutdown()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_corpus_is_downloaded_once(mirror):
    mirror["/paws/train.tsv"] = CONTENT
    assert load_corpus("paws").label.tolist() == [1, 0]
    mirror.clear()
    assert load_corpus("paws").id.tolist() == ["train-1", "train-2"]


def test_a_download_cut_short_leaves_nothing(mirror, folder):
    mirror["/paws/train.tsv"] = CONTENT[:20]
    with pytest.raises(Unavailable):
        load_corpus("paws")
    assert files_in(folder) == []


def test_a_wrong_download_is_an_error_not_a_reason_for_the_sample(mirror, folder):
    mirror["/paws/train.tsv"] = CONTENT.upper()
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
    mirror["/msrp-tokenised/train.tsv"] = CONTENT
    assert choose_corpus("msrp", download=False) == "sample-en"
    assert choose_corpus("msrp", "real") == "msrp-tokenised"


def test_fetch_gets_what_it_can_and_names_the_rest(mirror, folder, capsys):
    mirror.update({f"/{name}/train.tsv": CONTENT for name in ("msrp", "stsb-fr", "paws")})
    assert main(["fetch"]) == 1
    assert "sts-news-sr is not in" in capsys.readouterr().err
    mirror["/sts-news-sr/train.tsv"] = CONTENT
    assert main(["fetch"]) == 0
    assert len(files_in(folder)) == 4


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
    ],
)
def test_real_corpora_have_their_published_sizes(real_corpus, name, sizes):
    assert real_corpus(name).split.value_counts().to_dict() == sizes

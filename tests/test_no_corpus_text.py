"""Nothing that is committed quotes a corpus: their licences are not ours."""

import gzip
import html
import io
import json
import re
import subprocess
import tarfile
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from pairsim.corpora.named import DEFT_FILES
from pairsim.corpora.sources import SOURCES, data_folder
from pairsim.files import ROOT, SAMPLE

RUN_LENGTH = 10  # words; shorter runs are shared by chance
FILES = {name: tuple(source.checksums) for name, source in SOURCES.items()}
FILES["deft2020"] = DEFT_FILES


def texts_in(name, content):
    """The text of a file, and of all that is packed in it."""
    if name.endswith((".zip", ".xlsx", ".ods", ".pptx")):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from texts_in(member, archive.read(member))
    elif name.endswith(".gz"):
        yield from texts_in(name.removesuffix(".gz"), gzip.decompress(content))
    elif name.endswith(".tar"):
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                yield from texts_in(member.name, archive.extractfile(member).read())
    elif name.endswith((".ipynb", ".json")) and ".pairsim-run/" not in name:  # those are checksums
        yield " ".join(strings_in(json.loads(content)))
    elif not name.endswith((".png", ".pdf")):
        yield re.sub(r"data:image/png;base64,[\w+/=]+", "", content.decode(errors="ignore"))


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key != "image/png":
                yield from strings_in(item)


def runs_in(path):
    """Every run of ten words, whatever their case, punctuation, line breaks and markup."""
    for text in texts_in(path.name, path.read_bytes()):
        plain = html.unescape(re.sub(r"</?\w[^<>\n]{0,200}>", " ", text))
        words = re.findall(r"[^\W\d_]+", plain.lower())
        yield from zip(*(words[start:] for start in range(RUN_LENGTH)), strict=False)


def index_of(paths):
    """For each run of words in these files, one file that holds it."""
    return {run: path for path in paths for run in runs_in(path)}


def quotations(index, corpus_files):
    """The indexed files that share a run with the corpus, each with one such run."""
    shared = (run for file in corpus_files for run in runs_in(file) if run in index)
    return {index[run].name: " ".join(run) for run in shared}


def tracked_files():
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, check=True)
    paths = [ROOT / name for name in listed.stdout.decode().split("\0")]
    return [path for path in paths if path.is_file()]


def test_no_committed_file_quotes_a_corpus():
    paths = [data_folder() / name / file for name, files in FILES.items() for file in files]
    present = [path for path in paths if path.is_file()]
    if not present:
        pytest.skip("no corpus is in the data folder")
    assert quotations(index_of(tracked_files()), present) == {}


@pytest.mark.parametrize("kind", ["prose.md", "table.ipynb", "sheet.xlsx", "model.pickle.gz"])
def test_a_quotation_would_be_found(tmp_path, english_sample, kind):
    """The sample stands for a corpus."""
    quoting = english_sample.loc[[english_sample["text_a"].str.len().idxmax()], ["text_a"]]
    path = tmp_path / kind
    if kind == "prose.md":
        path.write_text(quoting["text_a"].item().upper().replace(" ", "\n> "), encoding="utf-8")
    elif kind == "table.ipynb":
        marked = quoting["text_a"].item().replace(" ", "&nbsp;<b></b>")
        output = new_output("display_data", {"text/html": marked})
        nbformat.write(new_notebook(cells=[new_code_cell(outputs=[output])]), path)
    elif kind == "sheet.xlsx":
        quoting.to_excel(path)
    else:
        quoting.astype(object).to_pickle(path)
    index = index_of([path, ROOT / "LICENSE"])
    assert list(quotations(index, [SAMPLE / "sample-en" / "pairs.tsv"])) == [kind]

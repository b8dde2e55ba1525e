"""Imports point one way, as docs/architecture.md draws them, and the study needs no tool."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pairsim
from pairsim.files import NOTEBOOKS, SAMPLE

LAYERS = [
    {"errors"},
    {"decoding", "files", "pairs", "progress"},
    {"evaluation", "linguistics", "text"},
    {"estimators"},
    {"corpora", "embeddings"},
    {"paraphrase", "similarity"},
    {"alignment", "combined"},
    {"reporting"},
    {"course"},
    {"tools"},
    {"__main__", "__init__"},
]
# These read a user's file: labelled pairs or ratings, and a class's rating sheets.
MAY_IMPORT_A_READER = {"corpora/preparation.py", "course/class_ratings.py"}

STUDY = """
import sys
import pairsim
from pairsim.corpora.catalogue import CORPORA
from pairsim.corpora.named import is_sample
from pairsim.corpora.sources import SOURCES, is_present
from pairsim.reporting.report import Report

for name in CORPORA:
    if is_sample(name) or (name in SOURCES and is_present(name)):
        pairsim.load_corpus(name)
_, pairs, _ = Report("03", sys.argv[1], "sample").load_labelled()
pairsim.evaluate({"kernel": pairsim.DissimilaritySVC()}, pairs)
ratings = pairsim.load_corpus("sample-fr")
pairsim.SimilarityForest().fit(ratings.pairs, ratings.scores.mean(axis=1))
pairsim.alpha(ratings.scores)
exec(sys.argv[2])
print("pairsim.tools" in sys.modules)
Report("03", sys.argv[1], corpus=sys.argv[3]).load_labelled()
print("pairsim.tools" in sys.modules)
"""


def test_each_part_imports_only_from_the_layers_before_it():
    depth = {part: number for number, layer in enumerate(LAYERS) for part in layer}
    package = Path(pairsim.__file__).parent
    for path in package.rglob("*.py"):
        place = path.relative_to(package)
        part = place.parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not (isinstance(node, ast.ImportFrom) and node.module.startswith("pairsim")):
                continue
            if place.as_posix() in MAY_IMPORT_A_READER and "tools.reading" in node.module:
                continue
            other = [*node.module.split("."), node.names[0].name][1]
            assert other == part or depth[other] < depth[part], f"{path} imports {node.module}"


def imports_of(notebook):
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            for node in ast.walk(ast.parse("".join(cell["source"]))):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("pairsim"):
                    yield ast.unparse(node)


def test_the_study_loads_no_tool_until_it_reads_a_users_file(tmp_path):
    notebooks = NOTEBOOKS.glob("[0-9]*.ipynb")
    imports = "\n".join(line for path in notebooks for line in imports_of(path))
    own_file = SAMPLE / "sample-en" / "pairs.tsv"
    command = [sys.executable, "-c", STUDY, tmp_path, imports, own_file]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert re.findall(r"^(True|False)$", printed, re.M) == ["False", "True"]

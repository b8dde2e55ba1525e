"""What can be checked of Binder's files without the service."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from pairsim.files import ROOT

BINDER = ROOT / ".binder"


def test_binders_python_is_one_that_the_project_supports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    language, version = (BINDER / "runtime.txt").read_text("utf-8").strip().split("-")
    assert language == "python" and version in SpecifierSet(project["requires-python"])


def test_binder_installs_this_project_at_the_locked_versions():
    lines = (BINDER / "requirements.txt").read_text("utf-8").splitlines()
    constraints, project = (line for line in lines if not line.startswith("#"))
    assert (BINDER / constraints.removeprefix("-c ")).samefile(ROOT / "requirements.lock")
    assert project == "."


@pytest.mark.skipif(sys.platform == "win32", reason="Binder runs Linux")
def test_the_build_writes_the_folder_that_the_link_opens(handed_out, tmp_path):
    shutil.copytree(handed_out / "slides", tmp_path / "labs" / "slides")  # the slow part
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        [BINDER / "postBuild"], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    guide = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    opened = guide.split("urlpath=lab/tree/")[1].split("`")[0]
    assert (tmp_path / opened).is_file()

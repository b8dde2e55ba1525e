"""Which installer `pairsim extras` calls. A mock stands for it, so nothing is installed."""

import sys
from unittest.mock import Mock

import pytest

from pairsim.errors import RunError
from pairsim.tools.running import extras


@pytest.fixture
def installer(monkeypatch):
    def mock(has_pip, has_uv, exit_code=0):
        run = Mock(return_value=Mock(returncode=exit_code))
        monkeypatch.setattr(extras.subprocess, "run", run)
        monkeypatch.setattr(extras, "find_spec", lambda name: has_pip)
        monkeypatch.setattr(extras.shutil, "which", lambda name: has_uv)
        return run

    return mock


@pytest.mark.parametrize(
    ("has_pip", "start"),
    [
        (True, [sys.executable, "-m", "pip", "install"]),
        (False, ["uv", "pip", "install", "--python", sys.executable]),
    ],
)
def test_the_locked_versions_go_into_this_environment(installer, has_pip, start):
    run = installer(has_pip, has_uv=True)
    extras.install_requirements()
    (command,) = run.call_args.args
    assert command[: len(start)] == start and set(extras.REQUIREMENTS) < set(command)
    assert (run.call_args.kwargs["cwd"] / command[command.index("--constraint") + 1]).is_file()


@pytest.mark.parametrize(("has_uv", "message"), [(False, "ensurepip"), (True, "could not install")])
def test_a_missing_or_failing_installer_is_named(installer, has_uv, message):
    installer(has_pip=False, has_uv=has_uv, exit_code=1)
    with pytest.raises(RunError, match=message):
        extras.install_requirements()

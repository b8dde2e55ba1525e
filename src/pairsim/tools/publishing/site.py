"""Building the site with Sphinx, and putting it in the output folder."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from pairsim.errors import RunError
from pairsim.tools.folders import SharedFolder
from pairsim.tools.publishing.site_pages import gather

_EXTRA = ("sphinx", "myst_nb", "furo", "sphinx-mathjax-offline")


def write_site(folder: Path) -> None:
    """Build the site in a scratch folder, and then replace the earlier site in `folder`."""
    if not all(map(find_spec, _EXTRA)):
        raise RunError('The site needs pairsim[site]. In a clone, run: pip install ".[site]"')
    shared = SharedFolder(folder, "site")
    shared.check_free(["index.html"])
    with TemporaryDirectory(prefix="pairsim-") as scratch:
        gather(Path(scratch, "source"))
        built = _build(Path(scratch))
        files = [path for path in sorted(built.rglob("*")) if path.is_file()]
        contents = {path.relative_to(built).as_posix(): path.read_bytes() for path in files}
    shared.write(contents, replace_all=True)


def _build(scratch: Path) -> Path:
    command = [sys.executable, "-m", "sphinx", "-q", "-d", "doctrees", "source", "html"]
    if subprocess.run(command, cwd=scratch).returncode:
        raise RunError(
            "Sphinx could not build the site, for the reason above; nothing was changed."
        )
    mathjax = scratch / "html" / "_static" / "mathjax"
    for path in [*mathjax.glob("*.js"), *mathjax.glob("sre/**/*.js*")]:
        if path.name != "tex-chtml.js":  # the pages load no other, and these are most of the size
            path.unlink()
    return scratch / "html"

"""Installing the optional parts that `linguistics.extras` looks for: spaCy and WordNet."""

import asyncio
import importlib
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from pairsim.errors import RunError
from pairsim.files import IN_CHECKOUT, ROOT, replacing
from pairsim.linguistics import extras

REQUIREMENTS = ("py-rattler>=0.30", "spacy>=3.8,<3.9")  # the `rivals` extra of pyproject.toml


@dataclass(frozen=True)
class Package:
    """A conda package, and which of its files go where."""

    name: str
    file: str  # in the channel
    checksum: str
    root: str  # the folder in the archive that `target` stands for
    wanted: tuple[str, ...]  # how the paths to keep begin, below `root`
    target: Path
    markers: tuple[str, ...]  # the files by which `extras.is_installed` knows it


MODEL = Package(
    name="spaCy's English model (13 MB)",
    file="noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
    checksum="27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    root="site-packages/",
    wanted=("en_core_web_sm",),
    target=Path(sysconfig.get_path("purelib")),
    markers=("en_core_web_sm-3.8.0.dist-info/METADATA",),
)
# It is filed under Linux, but holds only data. NLTK looks in `target` by default.
NLTK_DATA = Package(
    name="WordNet (500 MB to download; unpacking takes about three minutes)",
    file="linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
    checksum="d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
    root="lib/nltk_data/",
    wanted=("corpora/wordnet/", "corpora/wordnet_ic/README", extras.INFORMATION_CONTENT),
    target=Path(sys.prefix, "share", "nltk_data"),
    markers=(extras.WORDNET, extras.INFORMATION_CONTENT),
)


def install_extras(channel: str) -> None:
    """Install whatever is missing. `channel` is the address of conda-forge, or of a mirror."""
    packages = []
    if not extras.is_installed(extras.ENGLISH_MODEL):
        packages.append(MODEL)
    if not all(map(extras.is_installed, NLTK_DATA.markers)):
        packages.append(NLTK_DATA)
    if packages or not extras.is_installed(extras.SPACY):
        install_requirements()
    for package in packages:
        print(f"Installing {package.name}")
        install(package, channel)
    extras.require_extras()
    print("spaCy, its English model and WordNet are installed. Next, run: pairsim run rivals")


def install_requirements() -> None:
    if find_spec("pip"):
        installer = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check"]
    elif shutil.which("uv"):  # its environments have no pip
        installer = ["uv", "pip", "install", "--python", sys.executable]
    else:
        raise RunError("found neither pip nor uv. `python -m ensurepip` installs pip.")
    print("Installing spaCy")
    locked = ["--constraint", "requirements.lock"] if IN_CHECKOUT else []
    if subprocess.run([*installer, "--quiet", *locked, *REQUIREMENTS], cwd=ROOT).returncode:
        raise RunError(f"could not install {' and '.join(REQUIREMENTS)}; the reason is above.")
    importlib.invalidate_caches()


def install(package: Package, channel: str) -> None:
    """Download and verify a package, keep the wanted files, and throw the archive away."""
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, Path(package.file).name)
        download(f"{channel.rstrip('/')}/{package.file}", archive, package.checksum)
        files = asyncio.run(wanted_files(package, archive))
    # The markers come last, so that an interrupted installation is done again.
    for name in sorted(files, key=lambda name: name in package.markers):
        with replacing(package.target / name) as scratch_file:
            scratch_file.write_bytes(files[name])


def download(url: str, archive: Path, checksum: str) -> None:
    from pooch import file_hash
    from rattler.networking import Client, RetryMiddleware
    from rattler.package_streaming import download_to_path

    try:
        asyncio.run(download_to_path(Client([RetryMiddleware()]), url, archive))
    except (OSError, RuntimeError) as error:
        raise RunError(f"{url} could not be downloaded ({error}).") from error
    if file_hash(str(archive)) != checksum:
        raise RunError(f"{url}: wrong checksum, so the download was thrown away.")


async def wanted_files(package: Package, archive: Path) -> dict[str, bytes]:
    from rattler.package_streaming import PackageArchive

    opened = await PackageArchive.from_path(archive)
    beginnings = tuple(package.root + start for start in package.wanted)
    paths = [entry.relative_path.as_posix() for entry in (await opened.paths_json()).paths]
    contents = await opened.read_files(path for path in paths if path.startswith(beginnings))
    return {path.removeprefix(package.root): content or b"" for path, content in contents.items()}

"""Where each open corpus comes from, and how it reaches the data folder."""

import os
from pathlib import Path
from typing import NamedTuple

import pooch

from pairsim.errors import DataError
from pairsim.files import IN_CHECKOUT, ROOT, replacing

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = (3, 10)  # to connect, and between bytes: short, so a fallback comes quickly


class Source(NamedTuple):
    address: str
    checksums: dict[str, str]  # SHA-256 by file name


SOURCES = {
    "msrp": Source(
        f"{_GITHUB}/wasiahmad/paraphrase_identification/"
        "88b208d0d094ab945d2401d9393531be1fec0076/dataset/msr-paraphrase-corpus",
        {
            "msr_paraphrase_train.txt": "61a88818ec384d8465297dda1883b469f1b22d442ab90183d13e06233b180591",
            "msr_paraphrase_test.txt": "0360d0d3427a0ae14882e2b3a799df0fab6cb5203d5e8ee481949283da62acb6",
        },
    ),
    "msrp-tokenised": Source(
        "https://dl.fbaipublicfiles.com/senteval/senteval_data",
        {
            "msr_paraphrase_train.txt": "60a9b09084528f0673eedee2b69cb941920f0b8cd0eeccefc464a98768457f89",
            "msr_paraphrase_test.txt": "a04e271090879aaba6423d65b94950c089298587d9c084bf9cd7439bd785f784",
        },
    ),
    "sts-news-sr": Source(
        f"{_GITHUB}/vukbatanovic/STS.news.sr/4724b1f03f38ace15f849d1dece198d8fa533534",
        {"STS.news.sr.txt": "e9bcb3a0254c5a660ad7fee5ae5e97ef467fe33a10c7b581d53ea9f8482326c4"},
    ),
    "stsb-fr": Source(
        f"{_GITHUB}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data",
        {
            "stsb-fr-train.csv": "29cece1d7e713cbc5c6940d4a0bbba7764da093e6d0b9da8fee26662b8af1d0a",
            "stsb-fr-dev.csv": "d9f0ed00811dc0d91663f195790bccc4627e0da3575e79e4e06ac777ec38039f",
            "stsb-fr-test.csv": "f7da31a1d88557344afcb26430dc1c6cb85e76b564333de1a29f8008205b39b2",
        },
    ),
    "paws": Source(
        f"{_GITHUB}/mizt07/paraphrase-generation/cafd8a31128a70bfcafff4cec6135ab5d4517c30/data/paws",
        {
            "dev.tsv": "ea2ac6cfbd1eec4788504576a710856d713e9fa244f108f49755453a40acebdb",
            "test.tsv": "da26f2c41c2bca65438360c4f4ad4b752bdf298faee41d746df6ed5a277f5eb8",
        },
    ),
}


class Unavailable(DataError):
    """A corpus is not in the data folder and cannot be downloaded."""


def data_folder() -> Path:
    """`$PAIRSIM_DATA`, or else `data/raw` in a checkout and the user's cache elsewhere."""
    if chosen := os.environ.get("PAIRSIM_DATA"):
        return Path(chosen).expanduser().resolve()
    return ROOT / "data" / "raw" if IN_CHECKOUT else Path(pooch.os_cache("pairsim"))


def is_present(name: str) -> bool:
    return all((data_folder() / name / file).is_file() for file in SOURCES[name].checksums)


def fetch(name: str) -> list[Path]:
    """The verified files of an open corpus, downloading those that are missing."""
    paths = []
    for file, checksum in SOURCES[name].checksums.items():
        path = data_folder() / name / file
        if not path.exists():
            _download(name, path, checksum)
        elif pooch.file_hash(str(path)) != checksum:
            raise DataError(
                f"{path}: wrong checksum, so this is not the published file. "
                "Move it away, and it will be downloaded again."
            )
        paths.append(path)
    return paths


def _download(name: str, path: Path, checksum: str) -> None:
    mirror = os.environ.get("PAIRSIM_MIRROR", "").rstrip("/")
    url = f"{mirror}/{name}/{path.name}" if mirror else f"{SOURCES[name].address}/{path.name}"
    try:
        with replacing(path) as scratch:
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, str(scratch), None)
            if pooch.file_hash(str(scratch)) != checksum:
                raise DataError(f"{url}: wrong checksum, so the download was thrown away.")
    except OSError as error:  # which covers every error of requests
        raise Unavailable(
            f"{name} is not in {data_folder()}, and {url} could not be saved there "
            f"({type(error).__name__}). Put the file in {path.parent}, or set PAIRSIM_DATA or "
            "PAIRSIM_MIRROR to a place that has it."
        ) from error

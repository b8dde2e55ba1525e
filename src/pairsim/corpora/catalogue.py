"""The named corpora, one record each."""
# ruff: noqa: E501

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pairsim.corpora import deft, formats, wivico_sts
from pairsim.corpora.readers import Ratings
from pairsim.files import SAMPLE

_GITHUB = "https://raw.githubusercontent.com"
_FRENCH_SAMPLE = (SAMPLE / "sample-fr/t1-train.xml", SAMPLE / "sample-fr/t1-test.xml")


class Corpus(NamedTuple):
    """What a corpus is called, where its files are, and how they are read."""

    title: str
    language: str
    read: Callable[[list[Path]], pd.DataFrame | Ratings | formats.AlignedDocuments]
    stand_in: str | None = None  # the sample that can replace it; a sample has none
    second_choice: str | None = None  # the real corpus that serves if this one cannot be had
    address: str | None = None
    checksums: Mapping[str, str] = {}  # SHA-256 by file name
    subfolders: Mapping[str, str] = {}  # by file name, for a file that lies below the address
    own_files: tuple[Path, ...] = ()  # files that come with the project
    sentences_from: str | None = None  # the open corpus whose sentences its own files point to

    def address_of(self, file: str) -> str:
        """Where one of its files is downloaded from."""
        if file in self.subfolders:
            return f"{self.address}/{self.subfolders[file]}/{file}"
        return f"{self.address}/{file}"


CORPORA = {
    "msrp": Corpus(
        "MSR Paraphrase Corpus",
        "en",
        formats.msrp,
        stand_in="sample-en",
        second_choice="msrp-tokenised",
        address=f"{_GITHUB}/wasiahmad/paraphrase_identification/"
        "88b208d0d094ab945d2401d9393531be1fec0076/dataset/msr-paraphrase-corpus",
        checksums={
            "msr_paraphrase_train.txt": "61a88818ec384d8465297dda1883b469f1b22d442ab90183d13e06233b180591",
            "msr_paraphrase_test.txt": "0360d0d3427a0ae14882e2b3a799df0fab6cb5203d5e8ee481949283da62acb6",
        },
    ),
    "msrp-tokenised": Corpus(
        "MSR Paraphrase Corpus, tokenised edition",
        "en",
        formats.msrp,
        stand_in="sample-en",
        address="https://dl.fbaipublicfiles.com/senteval/senteval_data",
        checksums={
            "msr_paraphrase_train.txt": "60a9b09084528f0673eedee2b69cb941920f0b8cd0eeccefc464a98768457f89",
            "msr_paraphrase_test.txt": "a04e271090879aaba6423d65b94950c089298587d9c084bf9cd7439bd785f784",
        },
    ),
    "paws": Corpus(
        "PAWS-Wiki",
        "en",
        formats.paws,
        stand_in="sample-en",
        address=f"{_GITHUB}/mizt07/paraphrase-generation/"
        "cafd8a31128a70bfcafff4cec6135ab5d4517c30/data/paws",
        checksums={
            "dev.tsv": "ea2ac6cfbd1eec4788504576a710856d713e9fa244f108f49755453a40acebdb",
            "test.tsv": "da26f2c41c2bca65438360c4f4ad4b752bdf298faee41d746df6ed5a277f5eb8",
        },
    ),
    "paraphrase-sr": Corpus(
        "Serbian Paraphrase Corpus",
        "sr",
        formats.serbian_paraphrases,
        stand_in="sample-en",
        address=f"{_GITHUB}/vukbatanovic/paraphrase.sr/d2ef63657e34028978bf2a4a1662deef42c6ab91",
        checksums={
            "paraphrase.sr.train.txt": "cc389369dead2f1486ccf47513e0c891b7dc44851c051a55646c4783cd969873",
            "paraphrase.sr.test.txt": "b52271098fc9cac2e6f2f202dab5fccbdccb1ad48bbee56edf76584f10b7508d",
        },
    ),
    "turku": Corpus(
        "Turku Paraphrase Corpus",
        "fi",
        formats.turku,
        stand_in="sample-en",
        address=f"{_GITHUB}/TurkuNLP/Turku-paraphrase-corpus/"
        "6fe754ede3087d14b4de2b4c08d153869de23afd/data-fi",
        checksums={
            "opus-pb-dev.json": "f9c97dfb56925fda971686fb2128b486a4be233dd5d889543dbe92c41e34dcd0",
            "opus-pb-test.json": "7bc4dc66d2613933392e4b7bf7dfd44aed6b1cee1273b741dcc6036c5cc46588",
        },
    ),
    "deft2020": Corpus(
        "French STS corpus (DEFT 2020)",
        "fr",
        deft.read,
        stand_in="sample-fr",
        second_choice="sts-news-sr",
    ),
    "sts-news-sr": Corpus(
        "Serbian news",
        "sr",
        formats.serbian_ratings,
        stand_in="sample-fr",
        address=f"{_GITHUB}/vukbatanovic/STS.news.sr/4724b1f03f38ace15f849d1dece198d8fa533534",
        checksums={
            "STS.news.sr.txt": "e9bcb3a0254c5a660ad7fee5ae5e97ef467fe33a10c7b581d53ea9f8482326c4"
        },
    ),
    "stsb-fr": Corpus(
        "STS Benchmark, machine-translated into French",
        "fr",
        formats.sts_benchmark,
        stand_in="sample-fr-pairs",
        address=f"{_GITHUB}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data",
        checksums={
            "stsb-fr-train.csv": "29cece1d7e713cbc5c6940d4a0bbba7764da093e6d0b9da8fee26662b8af1d0a",
            "stsb-fr-dev.csv": "d9f0ed00811dc0d91663f195790bccc4627e0da3575e79e4e06ac777ec38039f",
            "stsb-fr-test.csv": "f7da31a1d88557344afcb26430dc1c6cb85e76b564333de1a29f8008205b39b2",
        },
    ),
    "wivico": Corpus(
        "French Wikipedia and Vikidia, aligned by a program",
        "fr",
        formats.wivico,
        stand_in="sample-fr-parallel",
        address=f"{_GITHUB}/lormaechea/wivico/d2856ef7720ed2edb3c4fa875aa6086fbeaf66ef/wivico_v.2",
        checksums={
            "wivico_dataset_v2.tar.gz": "3d870b8929046a59ab168dd3d5cf0d52f3326c16831aa08da2be90b2b1ed3a76"
        },
    ),
    "wivico-sts": Corpus(
        "French Wikipedia and Vikidia, model-labelled",
        "fr",
        wivico_sts.read,
        stand_in="sample-fr",
        own_files=(wivico_sts.FOLDER / "scores.csv",),
        sentences_from="wivico",
    ),
    "deplain": Corpus(
        "DEplain-web: German documents, aligned by people",
        "de",
        formats.deplain,
        stand_in="sample-documents",
        address=f"{_GITHUB}/rstodden/DEPlain/1713f30113023995300e0d97790fd3b7d8047dbd",
        checksums={
            "test.csv": "4f6c26b1f6591cc69e60f54ae9f03f96d6fc68ebf2ba34b0d9aff8ad80f59b5a",
            "DEplain_web_alignments_test.csv": "c3043e1282c304e8843987800800fad0bcbb93e19e90472896808d21b92d9217",
        },
        subfolders={
            "test.csv": "B__Document-level_Corpus/DEplain-web-doc/manual/open/sentence-split",
            "DEplain_web_alignments_test.csv": "C__Alignment_Algorithms",
        },
    ),
    "sample-en": Corpus(
        "English sample, model-labelled",
        "en",
        formats.english_sample,
        own_files=(SAMPLE / "sample-en/pairs.tsv",),
    ),
    "sample-fr": Corpus(
        "French sample, model-labelled, simulated annotators",
        "fr",
        deft.read,
        own_files=_FRENCH_SAMPLE,
    ),
    "sample-fr-pairs": Corpus(
        "French sample, model-labelled, mean of simulated scores",
        "fr",
        formats.mean_scores,
        own_files=_FRENCH_SAMPLE,
    ),
    "sample-fr-parallel": Corpus(
        "French sample, model-written, its closest pairs",
        "fr",
        formats.close_pairs,
        own_files=_FRENCH_SAMPLE,
    ),
    "sample-documents": Corpus(
        "English documents, model-written and model-aligned",
        "en",
        formats.deplain,
        own_files=(
            SAMPLE / "sample-documents/documents.csv",
            SAMPLE / "sample-documents/alignments.csv",
        ),
    ),
}

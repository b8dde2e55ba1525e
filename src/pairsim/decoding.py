"""From bytes to text: the one place where a file is decoded."""

import codecs
from pathlib import Path

import chardet

from pairsim.errors import DataError

BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Unicode, and one Windows code page for each script. With more to choose from, chardet errs more.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be "
    "cp1250 cp1251 cp1252 cp1253 cp1255 cp1256 cp874 cp932 cp949 gb18030 big5"
)
_OTHER_FORMATS = {
    b"PAR1": "a Parquet file. Convert it: pandas.read_parquet(...).to_csv(..., index=False)",
    b"ARROW1": "an Arrow file. Convert it: pandas.read_feather(...).to_csv(..., index=False)",
    b"\xd0\xcf\x11\xe0": "an office document. Save its text as a plain file",
    b"PK\x03\x04": "an archive or an office document. Save its text as a plain file",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF-": "a PDF. Save its text as a plain file",
}


def encoding_of(path: Path, content: bytes, given: str | None) -> str:
    """The given encoding, unless there is a byte order mark; otherwise chardet's guess."""
    for signature, description in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise DataError(f"{path}: this is {description}.")
    if given and not content.startswith(_BYTE_ORDER_MARKS):
        return given
    guess = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS.split()
    )
    found = guess["encoding"] or "ascii"
    if found == "ascii":
        return "UTF-8"
    return found.upper().removesuffix("-SIG") if found.upper().startswith("UTF") else found


def decode(path: Path, content: bytes, given: str | None) -> tuple[str, str]:
    """The text, with plain line ends and no byte order mark, and the name of its encoding."""
    encoding = encoding_of(path, content, given)
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise DataError(f"{path}: there is no text encoding {encoding!r}.") from error
    except UnicodeDecodeError as error:
        up_to_fault = content[: error.start] + b"."  # the dot makes a line just begun count
        line = len(up_to_fault.splitlines())
        raise DataError(
            f"{path}, line {line}: this is not {encoding} text. Save the whole file as UTF-8.",
            advice="" if given == "UTF-8" else "Or name its encoding with --encoding.",
        ) from error
    text = text.lstrip(BYTE_ORDER_MARK).rstrip(_DOS_END_OF_FILE)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DataError(f"{path}, line {line}: a NUL character; this is not a plain text file.")
    text = text.replace("\n" + BYTE_ORDER_MARK, "\n")  # joined files each bring their own mark
    return text, encoding

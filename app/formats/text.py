"""Text files, in the encodings that editors and spreadsheets save."""

import unicodedata
from pathlib import Path

from decoder.errors import SaysoError

MAX_BYTES = 20_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
WORKBOOKS = {".xlsx", ".xls", ".ods", ".numbers"}


def require_file(path: Path) -> None:
    if path.is_dir():
        raise SaysoError(f"{path} is a folder; name a file inside it.")
    if not path.exists():
        raise SaysoError(f"There is no file {path}.")


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, without their ends."""
    from charset_normalizer import from_bytes

    require_file(path)
    if path.suffix.lower() in WORKBOOKS:
        raise SaysoError(f"{path.name} is a workbook; save the sheet as CSV.")
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise SaysoError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB for a table or list.")
    match = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise SaysoError(f"{path.name} is not text; expected UTF-8, UTF-16 or Windows-1252.")
    text = str(match).translate(dict.fromkeys(map(ord, "\ufeff\u200b\x1a")))  # marks that no one sees
    return unicodedata.normalize("NFC", text).splitlines()

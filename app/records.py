"""Frozen dataclasses to and from what JSON holds."""

from typing import Any, TypeVar

import msgspec

Record = TypeVar("Record")


def to_plain(record: object) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.to_builtins(record, enc_hook=str)
    return plain


def from_plain(kind: type[Record], plain: object) -> Record:
    """Raises `ValueError` if `plain` does not fit the fields of `kind`."""
    try:
        return msgspec.convert(plain, kind, dec_hook=lambda path_type, text: path_type(text))
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error

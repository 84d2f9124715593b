"""A document as JSON values, for the cache."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from fetchlib.base.records import Form
from fetchlib.markdown.inline import Link
from fetchlib.text.document import Document, of_text


def to_data(document: Document) -> dict[str, Any]:
    """Its structure is left out, since that follows from the text."""
    return document._replace(structure=None, form=str(document.form))._asdict()  # type: ignore[arg-type]


def _has_document_fields(data: dict[str, Any]) -> bool:
    blank = to_data(of_text("", Form.TEXT))
    if data.keys() != blank.keys():
        return False
    types = {name: list if type(value) is tuple else type(value) for name, value in blank.items()}
    return all(value is None or type(data[name]) is types[name] for name, value in blank.items())


def from_data(data: object) -> Document | None:
    """None for anything that is no document of this build."""
    if not isinstance(data, dict) or not _has_document_fields(data):
        return None
    with suppress(TypeError, ValueError):
        return Document(**data)._replace(
            form=Form(data["form"]),
            structure=of_text(data["text"], data["form"]).structure,
            left_out=[(start, end) for start, end in data["left_out"]],
            links=[Link(*link) for link in data["links"]],
        )
    return None

"""Office files and EPUB with one part replaced, whole archives, notebooks and number formats."""

from __future__ import annotations

import io
import zipfile
from contextlib import suppress
from pathlib import Path

from fetchlib.base.records import Download, Request
from fetchlib.errors import Failure
from fetchlib.formats import read_download
from fetchlib.formats.office.number_formats import shown

_FOLDER = Path(__file__).resolve().parents[2] / "tests/documents"
_NAMES = ("pandoc.docx", "openpyxl.xlsx", "xlsxwriter.xlsx", "python-pptx.pptx", "pandoc.epub")
_UNREAD = ("theme", "docProps", "Master", "Layout", "Content_Types", "ettings", ".css", ".vml")
_WHOLE, _FORMAT = b"\xff", b"\xfe"


def _parts(name: str) -> dict[str, bytes]:
    with zipfile.ZipFile(_FOLDER / name) as archive:
        names = [part for part in archive.namelist() if not any(w in part for w in _UNREAD)]
        return {part: archive.read(part) for part in names}


_PLACES = [(parts, name) for parts in map(_parts, _NAMES) for name in parts]


def seeds() -> list[bytes]:
    found = [bytes([index]) + parts[name] for index, (parts, name) in enumerate(_PLACES)]
    found += [_WHOLE + (_FOLDER / name).read_bytes() for name in ("pandoc.ipynb", "pandoc.epub")]
    return [*found, _FORMAT + b'-1.5 [$x-1]#,##0.0,"k";(0%);[h]:mm:ss.0', _FORMAT + b"9 d/m/y h"]


def _with_part(index: int, content: bytes) -> bytes:
    parts, replaced = _PLACES[index]
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, part in {**parts, replaced: content}.items():
            archive.writestr(name, part)
    return data.getvalue()


def feed(data: bytes) -> None:
    if data.startswith(_FORMAT):
        stored, _, code = data[1:].decode(errors="replace").partition(" ")
        assert len(shown(stored, code)) < len(data) + 2000
        return
    file = _with_part(data[0], data[1:]) if data and data[0] < len(_PLACES) else data[1:]
    with suppress(Failure):
        source = read_download(Download(file, "", "https://site.example/a"), Request(float("inf")))
        assert "\n" not in source.title + source.author + "".join(source.notes)

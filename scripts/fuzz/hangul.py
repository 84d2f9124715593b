"""Hangul files: a whole HWP 5 file, its DocInfo, its section, or the section of an HWPX file."""

from __future__ import annotations

import runpy
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import tostring

from fetchlib.base.records import Download, Request
from fetchlib.errors import Failure
from fetchlib.formats import read_download
from fetchlib.formats.hangul.hwp import paragraph, records
from fetchlib.formats.package import Conversion

_BUILD = runpy.run_path(str(Path(__file__).resolve().parents[2] / "tests/unit/hangul_files.py"))
_INFORMATION = _BUILD["information"](_BUILD["DEFINITIONS"])
_SECTION = _BUILD["packed"](_BUILD["NOTICE"])
_WHOLE, _AS_INFORMATION, _AS_SECTION, _AS_XML = b"w", b"i", b"s", b"x"


def seeds() -> list[bytes]:
    xml = b"".join(tostring(paragraph(one)) for one in records(_SECTION, Conversion(float("inf"))))
    whole = _BUILD["hwp_of"](_INFORMATION, [_SECTION])
    return [_WHOLE + whole, _AS_INFORMATION + _INFORMATION, _AS_SECTION + _SECTION, _AS_XML + xml]


def feed(data: bytes) -> None:
    kind, file = data[:1], data[1:]
    if kind == _AS_INFORMATION:
        file = _BUILD["hwp_of"](file, [_SECTION], 0)
    elif kind == _AS_SECTION:
        file = _BUILD["hwp_of"](_INFORMATION, [file], 0)
    elif kind == _AS_XML:
        file = _BUILD["hwpx"](file.decode(errors="replace"))
    with suppress(Failure):
        source = read_download(Download(file, "", "https://site.example/a"), Request(float("inf")))
        assert "\n" not in "".join(source.notes)

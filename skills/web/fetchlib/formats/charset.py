"""Decode once, by the charset that is declared. Nothing is guessed."""

from __future__ import annotations

import codecs
import re

from fetchlib.errors import UNREADABLE, Failure

_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Browsers read these labels as wider character sets than Python does, and pages rely on it.
_WEB_LABELS = {
    "cp1252": "ascii us-ascii iso-8859-1 iso8859-1 latin1 latin-1 l1",
    "cp949": "euc-kr euckr ks-c-5601-1987 ks-c-5601-1989 ksc5601 korean windows-949 "
    "x-windows-949 ms949",
    "gb18030": "gb2312 gbk x-gbk chinese gb-2312-80",
    "cp932": "shift-jis sjis x-sjis windows-31j ms932",
    "big5hkscs": "big5 x-x-big5",
    "cp874": "windows-874 tis-620 iso-8859-11",
    "cp1254": "iso-8859-9 latin5",
    "iso8859-8": "iso-8859-8-i",
    "mac-roman": "x-mac-roman",
    "euc_jp": "x-euc-jp",
}
_TEXT_CODECS = tuple("utf-8 utf-16 iso8859 cp koi8 euc_ gb big5 iso2022_jp mac-".split())
_CHARSET = rb"""charset\s*=\s*["']?\s*([\w.:-]{1,40})"""
_XML_ENCODING = rb"""\s*<\?xml[^>]{0,99}encoding=["']([\w.-]{1,40})"""
_HEAD = 65536  # bytes in which a meta tag is sought
_LOST = "\ufffd"
_REMEDY = "name the right one with --charset NAME, such as windows-1252, windows-1251 or euc-kr"


def codec_of(label: str) -> str:
    """Return a label's codec, or "" if it is unknown or no character set, such as rot13."""
    name = label.strip().lower().replace("_", "-")
    name = next((wide for wide, labels in _WEB_LABELS.items() if name in labels.split()), name)
    try:
        name = codecs.lookup(name).name
    except (LookupError, ValueError):
        return ""
    return name if name.startswith(_TEXT_CODECS) else ""


def _known(labels: list[bytes]) -> list[str]:
    return [label.decode().lower() for label in labels if codec_of(label.decode())]


def _in_header(content_type: str) -> str:
    return "".join(_known(re.findall(_CHARSET, content_type.lower().encode(errors="replace")))[:1])


def _in_meta_tags(head: bytes) -> list[bytes]:
    visible = b"".join(part.rpartition(b"-->")[2] for part in head.split(b"<!--"))
    tags = (piece[:300].partition(b">")[0] for piece in visible.lower().split(b"<meta")[1:])
    return [label for tag in tags if b"charset" in tag for label in re.findall(_CHARSET, tag)]


def _in_page(data: bytes, is_html: bool) -> str:
    labels = re.findall(_XML_ENCODING, data[:200]) if b"<?xml" in data[:200] else []
    if is_html:
        labels += _in_meta_tags(data[:_HEAD])
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return next((label for label in _known(labels) if "utf-16" not in codec_of(label)), "")


def is_utf16(data: bytes, content_type: str, forced: str) -> bool:
    has_mark = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_mark or codec_of(forced or _in_header(content_type)).startswith("utf-16")


def decode(data: bytes, content_type: str, is_html: bool, forced: str) -> tuple[str, list[str]]:
    """Return the text, and a note for each doubt about it."""
    by_mark = next((codec for mark, codec in _BOMS if data.startswith(mark)), "")
    in_header, in_page = _in_header(content_type), _in_page(data, is_html)
    label = forced or by_mark or in_header or in_page
    codec = codec_of(label) or "utf-8"
    text = data.decode(codec, "replace").removeprefix("\ufeff")
    notes = []
    disagree = in_header and in_page and codec_of(in_header) != codec_of(in_page)
    if disagree and not (forced or by_mark or data.isascii()):
        notes.append(
            f"the header says {in_header}, which was used, but the page says {in_page}; "
            f"if letters look wrong, add --charset {in_page}"
        )
    lost = text.count(_LOST)
    if lost and codec.startswith("utf-8"):
        lost -= data.count(_LOST.encode())  # those were lost before the page was sent
    if lost:
        cause = f"the text is not valid {label}" if label else "the page declares no charset"
        if lost * 10 > len(text) + 20:
            raise Failure(UNREADABLE, f"{cause} and cannot be read", f"Please {_REMEDY}.")
        notes.append(f"some characters are lost, since {cause}; {_REMEDY}")
    return text, notes

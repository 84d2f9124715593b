"""From bytes to text, by what the response declares."""

from __future__ import annotations

import codecs
import re
import time

from fetchlib.base.records import DATA, HTML, TEXT
from fetchlib.errors import UNREADABLE, Failure, over_limit
from fetchlib.net.body import MAX_PAGE, is_pdf

_BOMS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
# Browsers read these labels as wider character sets than Python does, and pages rely on it.
_WEB_LABELS = {
    "cp1252": "ascii us-ascii iso-8859-1 iso8859-1 latin1 latin-1 l1",
    "cp949": "euc-kr euckr ks-c-5601-1987 ks-c-5601-1989 ksc5601 korean windows-949 x-windows-949 ms949",
    "gb18030": "gb2312 gbk x-gbk chinese gb-2312-80",
    "cp932": "shift-jis sjis x-sjis windows-31j ms932",
    "big5hkscs": "big5 x-x-big5",
    "cp874": "windows-874 tis-620 iso-8859-11",
    "cp1254": "iso-8859-9 latin5",
    "iso8859-8": "iso-8859-8-i",
    "mac-roman": "x-mac-roman",
    "euc_jp": "x-euc-jp",
}
_TEXT_CODECS = ("utf-8", "utf-16", "iso8859", "cp", "koi8", "euc_", "gb", "big5", "iso2022_jp", "mac-")
_CHARSET = rb"""charset\s*=\s*["']?\s*([\w.:-]{1,40})"""
_CONTROL_BYTES = bytes([*range(8), *range(14, 27), *range(28, 32)])
_MAGIC = (b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"\x7fELF")
_PROSE_ENDINGS = ("", "md", "markdown", "mdx", "txt", "text", "rst", "adoc", "html", "htm", "php", "pdf")


def _codec(label: bytes) -> str:
    """The codec for a label, or "" for one that is unknown or no character set, such as rot13."""
    name = label.decode().lower().replace("_", "-")
    try:
        name = codecs.lookup(next((wide for wide, labels in _WEB_LABELS.items() if name in labels.split()), name)).name
    except LookupError:
        return ""
    return name if name.startswith(_TEXT_CODECS) else ""


def _declared_codec(data: bytes, content_type: str, is_html: bool) -> str:
    for mark, codec in _BOMS:
        if data.startswith(mark):
            return codec
    in_header = re.search(_CHARSET, content_type.encode(errors="replace"))
    if in_header and _codec(in_header[1]):
        return _codec(in_header[1])
    labels = re.findall(rb"""\A\s*<\?xml[^>]{0,99}encoding=["']([\w.-]{1,40})""", data[:200])
    if is_html:
        head = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", data[:65536])
        labels += re.findall(rb"(?i)<meta\s[^<>]{0,200}?" + _CHARSET, head)
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return next((codec for codec in map(_codec, labels) if codec and not codec.startswith("utf-16")), "utf-8")


def _pdf_text(data: bytes, deadline: float) -> str:
    import subprocess

    def unreadable(cause: str, remedy: str = "Firecrawl may read it; or try another source.") -> Failure:
        return Failure(UNREADABLE, cause, remedy)

    try:
        patience = max(deadline - time.monotonic() - 0.1, 0.01)  # ends the child while this process is still there to do it
        done = subprocess.run(
            ["pdftotext", "-enc", "UTF-8", "-", "-"], input=data, capture_output=True, timeout=patience, check=False
        )
    except subprocess.TimeoutExpired:
        raise unreadable("pdftotext timed out at the deadline", "Raise --timeout, or try another source.") from None
    except OSError:
        raise unreadable(
            "this is a PDF and pdftotext is not on PATH", "Install it (Debian: poppler-utils), or configure Firecrawl."
        ) from None
    if done.returncode:
        raise unreadable("pdftotext could not read this PDF: it is damaged or locked")
    if len(done.stdout) > MAX_PAGE:
        raise over_limit("20 MB of text")
    if not done.stdout.strip():
        raise unreadable("pdftotext found no text in this PDF, so it is probably a scan")
    return done.stdout.decode(errors="replace").rstrip()


def decode(data: bytes, content_type: str, path: str, deadline: float) -> tuple[str, str]:
    """The form (HTML, TEXT or DATA) and the text."""
    if is_pdf(data):
        return TEXT, _pdf_text(data, deadline)
    content_type = content_type.lower()
    kind = content_type.partition(";")[0].strip()
    opening = data[:2048]
    is_html = kind in ("text/html", "application/xhtml+xml")
    if kind in ("", "application/octet-stream"):
        is_html = re.match(rb"(?is)\W*(?:!--.*?-->\W*)?(?:!doctype html|html|head|body|p>|div|h1)", opening) is not None
    codec = _declared_codec(data, content_type, is_html)
    controls = len(opening) - len(opening.translate(None, _CONTROL_BYTES))
    if data.startswith(_MAGIC) or (controls * 30 > len(opening) + 60 and not codec.startswith("utf-16")):
        named = kind if re.fullmatch(r"[\w.+-]{1,30}/[\w.+-]{1,80}", kind) else "no type"
        raise Failure(UNREADABLE, f"this is a binary file ({named}), not text", "Look for an HTML, text or PDF version.")
    text = data.decode(codec, "replace")
    if text.count("\ufffd") * 10 > len(text) + 20:
        raise Failure(UNREADABLE, f"the text is not valid {codec}, and the page declares no other charset", "Try another source.")
    if is_html and not text[:200].lstrip().startswith(('{"', '[{"')):
        return HTML, text
    name = path.partition("?")[0].rpartition("/")[2].lower()
    ending = name.rpartition(".")[2] if "." in name and name[-1].isalpha() else ""
    is_prose = "markdown" in kind or (kind in ("text/plain", "", "application/octet-stream") and ending in _PROSE_ENDINGS)
    return TEXT if is_prose else DATA, text

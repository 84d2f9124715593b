"""Builds small Word, Excel and EPUB files, and reads any file as fetch does."""

import io
import zipfile
from pathlib import Path

from fetchlib.base.records import Download, Request
from fetchlib.formats import read_download

FOLDER = Path(__file__).parent.parent / "documents"
ODF = "application/vnd.oasis.opendocument."
RELATIONS = "http://purl.oclc.org/ooxml/officeDocument/relationships"


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(data, name="file", **options):
    download = Download(data, "", f"https://site.example/{name}")
    return read_download(download, Request(deadline=float("inf"), **options))


def links(**kinds):
    rows = [f'<L Id="{k}" Type="{RELATIONS}/{k}" Target="{k}.xml"/>' for k in kinds]
    return f"<R>{''.join(rows)}</R>"


def word(body, **related):
    parts = {f"word/{kind}.xml": f"<{kind}>{xml}</{kind}>" for kind, xml in related.items()}
    main = {"word/document.xml": f"<document xmlns:r='{RELATIONS}'><body>{body}</body></document>"}
    return zipped({**main, **parts, "word/_rels/document.xml.rels": links(**related)})


def excel(rows, after="", **related):
    parts = {"worksheet": f"<sheetData>{rows}</sheetData>{after}", **related}
    book = f'<w xmlns:r="{RELATIONS}"><sheets><sheet name="S" r:id="worksheet"/></sheets></w>'
    main = {"xl/workbook.xml": book, "xl/_rels/workbook.xml.rels": links(**parts)}
    return zipped({**main, **{f"xl/{kind}.xml": f"<x>{xml}</x>" for kind, xml in parts.items()}})


def book(chapters, spine, **more):
    items = "".join(f'<item id="{n}" href="text/{n}%20a.xhtml"/>' for n in {*chapters, *spine})
    order = "".join(f'<itemref idref="{name}"/>' for name in spine)
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<c><rootfiles><rootfile full-path="b/c.opf"/></rootfiles></c>',
        "b/c.opf": f"<p><manifest>{items}</manifest><spine>{order}</spine></p>",
    }
    return zipped({**parts, **{f"b/text/{n} a.xhtml": t for n, t in chapters.items()}, **more})


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def paragraph(content, look=""):
    return f"<p><pPr>{look}</pPr>{content if '<' in content else run(content)}</p>"


def field(instruction, result):
    begin, separate, end = (
        f'<r><fldChar fldCharType="{stage}"/></r>' for stage in ("begin", "separate", "end")
    )
    return f"{begin}<r><instrText>{instruction}</instrText></r>{separate}{result}{end}"


def cell(text, look=""):
    return f"<tc><tcPr>{look}</tcPr>{paragraph(text)}</tc>"


def listed(text, key, level=0, look=""):
    return paragraph(text, f'<numPr><ilvl val="{level}"/><numId val="{key}"/></numPr>{look}')

"""Office files, EPUB and notebooks: files that real programs wrote, and small ones built here."""

import io
import json
import random
import re
import unittest
import zipfile
from pathlib import Path
from unittest.mock import patch

from fetchlib.base.limits import COMPOUND_FILE
from fetchlib.base.records import Download, Form, Request
from fetchlib.errors import Failure
from fetchlib.formats import read_download
from fetchlib.formats.office.number_formats import shown

FOLDER = Path(__file__).parent.parent / "documents"
ODF = "application/vnd.oasis.opendocument."
RELATIONS = "http://purl.oclc.org/ooxml/officeDocument/relationships"

# fmt: off
WORD = ["# Fees", "costs 45 euros,[^1] ~~per week~~ **per day**", "10^4 kg", "CO2", "[tariff](https://example.org/tariff)", "[^1]: Without tax.",
        "3. Book\n4. Pay\n   - a. by card\n   - b. in cash", "| Boat | Fee |\n| --- | --- |\n| Yawl | 45 |", "## Load", "tonnes[^c1]",
        "Comment by Editor: Too low?", "```\n# lift\n  crane --up\n```", "# Hours", "\\# of tides", "tracked changes"]
EXCEL = ["## Stock", "Orchard report", "(hidden column)", "Pome | [Medlar](https://example.org/medlar) | 3175 | 12.5% | 2026-03-01 | 0.3 |",
         "Pome | ~~Quince~~ | 25 (comment: A guess) | 50% | 2026-03-01 09:30:00", "(hidden row) Stone", "26:00:00", "## Old (hidden)", "| Pear | TRUE |"]
SLIDES = ["## Slide 1: Plan\n\n- Dredge\n   - By June\n\nIn a group\n\nNotes: Only if funded.\n\n## Slide 2: Costs", "| Euros | ← |", "| Crane | 45 |",
          "Lifts — May: 3; June: 5", "## Slide 3 (hidden): Spare", "merged"]
# What a file says, in order, and then its notes.
WRITTEN = [
    ("pandoc.docx", WORD), ("libreoffice.docx", WORD), ("pandoc.docx", ["$\\frac{1}{2}\\sqrt{x^{2}}$"]),
    ("openpyxl.xlsx", EXCEL), ("openpyxl.xlsx", ["|  | A | B | C |", "| 900 |  | Total | =SUM(C3:C5) |", "does not store"]),
    ("libreoffice.xlsx", EXCEL), ("libreoffice.xlsx", ["report\n\n| Kind |", "26:00:00 |  |\n|  |  |  |  |  |  |\n|  | Total | 3201 |"]),
    ("xlsxwriter.xlsx", ["| 2026-03-01 | =1+1 | 10^6 |", "All figures are provisional."]),
    ("python-pptx.pptx", SLIDES), ("libreoffice.pptx", SLIDES),
    ("pandoc.epub", ["# Fees", "~~per week~~", "| Yawl | 45 |", "Without tax.", "# Hours"]),
    ("pandoc.ipynb", ["# Tides\n\n```\n# high\nprint(6)\n```"]),
]
NUMBERS = [
    ("0.30000000000000004", "General", "0.3"), ("2.675", "0.00", "2.68"), ("1234.5", "#,##0.00", "1234.50"), ("0.07", "0%", "7%"), ("7", '0"%"', "7%"),
    ("-5", '"$"0_);\\("$"0\\)', "($5)"), ("-5", "0;[Red]0", "-5"), ("0", '0;-0;_(* "-"??_)', "-"), ("5", "[$€-407] 0", "€ 5"), ("501", "00000", "00501"),
    ("5551234", "000-0000", "555-1234"), ("2500000", '0.0,,"M"', "2.5M"), ("2500000", "#,##0,", "2500000"), ("3", '0 "days"', "3 days"), ("3", "0.0\\ \\m", "3.0 m"),
    ("0.00012", "0.0E+00", "0.00012"), ("0.375", "# ?/8", "0.375"), ("5", ";;;", "5"), ("5", "G/표준", "5"), ("1500", '[>999]0.0,"k";0', "1.5k"),
    ("12.5", '[>=100]0" kg";0.0" kg"', "12.5 kg"), ("-3", '[>=100]0" kg";0.0" kg"', "-3.0 kg"), ("1234567.4", r"[>=100000][$₹]##\,##\,##0;[$₹]0", "₹1234567"), ("5", '[>9]0"a";[<0]0"b"', "5"),
    ("-5551234", "[<=9999999]###-####;0", "-555-1234"), ("-5", "[<0](0);0", "(5)"), ("0", '0"a";0"b"', "0a"), ("2.25", "d:hh:mm", "2 d 06:00"), ("45.5", 'd "days" h', "45 d 12:00"), ("12", "d", "12"),
    ("46082.5", "dd hh:mm", "2026-03-01 12:00"),
    ("59", "d/m/y", "1900-02-28"), ("61", "d/m/y", "1900-03-01"), ("0", "d/m/y", "0"), ("46082", "mmm-yy", "2026-03"), ("46082", 'yyyy"년" m"월" d"일"', "2026-03-01"),
    ("46082.9999999", "m/d/yy h:mm", "2026-03-02 00:00"), ("0.75", "[$-409]h:mm AM/PM", "18:00"), ("1.5", "[h]:mm", "36:00:00"), ("1e300", "d/m/y", "1e+300"),
]
# fmt: on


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


BOX = f"<drawing><txbxContent>{paragraph('Boxed')}</txbxContent></drawing>"
# fmt: off
PARAGRAPHS = [
    (f"<moveFrom>{run('old ')}</moveFrom><moveTo>{run('new')}</moveTo>", "new"),
    (run("seen") + run(" secret", "<vanish/>") + run(" too", '<vanish val="0"/>'), "seen too"),
    (run("2") + run("32-1", '<vertAlign val="superscript"/>') + run(" on the 1") + run("st", '<vertAlign val="superscript"/>'), "2^(32-1) on the 1st"),
    (run("5 ") + run("m", '<rFonts ascii="Symbol"/>') + run("g ") + '<r><sym font="Symbol" char="F0B3"/><noBreakHyphen/><t>3</t></r>', "5 μg ≥-3"),
    (field('HYPERLINK "https://example.org/a b"', run("here")) + field("PAGEREF x", run(" 7")), "[here](https://example.org/a%20b) 7"),
    (run("10") + run("6", '<position val="7"/>') + run(" or 2") + run("5", '<position val="1"/>'), "10^6 or 25"), (run("45", '<position val="6"/>'), "45"),
    ('<r><sym font="Wingdings 2" char="F052"/><sym font="Wingdings 2" char="F0A3"/><sym font="Webdings" char="F021"/></r>', "☑☐\ufffd"),
    (field('HYPERLINK "javascript:x"', run("here")), "here"),
    ('<r><fldChar fldCharType="begin"><ffData><checkBox><default val="0"/><checked/></checkBox></ffData></fldChar></r><r><fldChar fldCharType="end"/><t> Yes</t></r>', "☒ Yes"),
    (f"{run('Text')}<r><AlternateContent><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></AlternateContent></r>", "Text\n\nBoxed"),
    (f"<sdt><sdtPr><alias val='x'/></sdtPr><sdtContent>{run('Filled')}</sdtContent></sdt>", "Filled"),
    ("<oMath><nary><naryPr><chr val='∑'/></naryPr><sub><t>i</t></sub><sup/><e><d><e><t>a</t></e></d></e></nary></oMath>", "$∑_{i} (a)$"),
]
# fmt: on


class Readings(unittest.TestCase):
    def test_files_that_real_programs_wrote(self):
        self.assertEqual({name for name, _ in WRITTEN}, {path.name for path in FOLDER.iterdir()})
        for name, parts in WRITTEN:
            source = read((FOLDER / name).read_bytes())
            said = "\n".join([source.text, *source.notes])
            self.assertRegex(said, "(?s)" + ".*".join(map(re.escape, parts)), name)
            self.assertNotIn("40", said)

    def test_word_paragraphs(self):
        for content, expected in PARAGRAPHS:
            self.assertEqual(read(word(paragraph(content))).text, expected)

    def test_what_is_left_out_is_counted(self):
        picture = '<r><drawing><inline><docPr descr="A map"/><pic/></inline></drawing></r>'
        source = read(word(paragraph(run("secret", '<rStyle val="h"/>') + picture), styles=(
            '<style styleId="g"><rPr><vanish/></rPr></style><style styleId="h"><basedOn val="g"/></style>'
        )))  # fmt: skip
        self.assertEqual(source.text, "![A map]")
        self.assertEqual(source.notes, ("left out: characters of hidden text (6), pictures (1)",))

    def test_word_numbers_are_counted_as_word_counts_them(self):
        numbering = (
            '<abstractNum abstractNumId="0">'
            '<lvl ilvl="0"><start val="4"/><numFmt val="upperRoman"/><lvlText val="Art. %1"/></lvl>'
            '<lvl ilvl="1"><numFmt val="ganada"/><lvlText val="%1.%2"/></lvl></abstractNum>'
            '<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/>'
            '<lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>'
        )
        styles = '<style styleId="1"><name val="heading 2"/><pPr><numPr><numId val="1"/></numPr></pPr></style>'
        title = paragraph("Scope", '<pStyle val="1"/>')
        deleted = listed(f"<del>{run('gone')}</del>", 1, 1, "<rPr><del/></rPr>")
        body = [title, listed("a", 1, 1), deleted, listed("b", 1, 1), title, listed("c", 1, 1)]
        source = read(word("".join([*body, listed("d", 2)]), numbering=numbering, styles=styles))
        expected = "## Art. IV Scope - IV.가 a - IV.나 b ## Art. V Scope - V.가 c - Art. I d"
        self.assertEqual(" ".join(source.text.split()), expected)

    def test_word_tables_keep_their_columns(self):
        down = '<vMerge val="restart"/>'
        rows = [
            '<trPr><gridBefore val="1"/></trPr>' + cell("Year", '<gridSpan val="2"/>'),
            cell("Pome", down) + cell("500", down) + cell("a|b"),
            "<trPr><del/></trPr>" + cell("gone"),
            cell("", "<vMerge/>") * 2 + f"<tc><tbl><tr>{cell('x')}{cell('y')}</tr></tbl></tc>",
        ]
        body = "<tbl>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</tbl>"
        self.assertEqual(
            read(word(body)).text,
            "|  | Year | ← |\n| --- | --- | --- |\n| Pome | 500 | a\\|b |\n| Pome | ↑ | x; y |",
        )

    def test_only_page_headers_that_are_switched_on(self):
        def margins(sections, settings=""):
            parts = {key: paragraph(key) for key in ("first", "even", "default")}
            named = "".join(f'<headerReference type="{key}" r:id="{key}"/>' for key in parts)
            body = paragraph("Text", f'<sectPr>{named}<footerReference r:id="page"/></sectPr>')
            data = word(body + sections, settings=settings, page=paragraph("7"), **parts)
            return re.findall("Page .*: (.*)", read(data).text)

        self.assertEqual(margins('<sectPr><titlePg val="0"/></sectPr>'), ["default"])
        self.assertEqual(margins("<sectPr><titlePg/></sectPr>"), ["default", "first"])
        self.assertEqual(margins("", "<evenAndOddHeaders/>"), ["default", "even"])

    def test_a_part_embedded_in_word(self):
        def embedded(name, content):
            parts = {
                "word/document.xml": f'<d xmlns:r="{RELATIONS}">{paragraph("A")}<altChunk r:id="c"/></d>',
                "word/_rels/document.xml.rels": f'<R><L Id="c" Target="/{name}"/></R>',
            }
            return read(zipped({**parts, name: content}))

        page = '<meta charset="euc-kr"><h1>임대료</h1>'.encode("euc-kr")
        self.assertEqual(embedded("c.html", page).text, "A\n\n# 임대료")
        self.assertEqual(embedded("c.txt", "# 5").text, "A\n\n\\# 5")
        self.assertEqual(embedded("c.rtf", "x").notes, ("left out: embedded documents (1)",))

    def test_cells_of_an_array_formula_without_results(self):
        rows = (
            '<row><c r="A1"><f t="array" ref="A1:B2">X*2</f><v>8</v></c><c><v/></c></row>'
            "<row><c><v>0</v></c><c/><c/></row><row><c/><c><v>5</v></c></row>"
        )
        self.assertEqual(
            read(excel(rows)).text.split("\n")[4:],
            ["| 1 | 8 | =(part of A1) |", "| 2 | 0 | =(part of A1) |", "| 3 |  | 5 |"],
        )

    def test_a_second_table_on_a_sheet_has_its_own_header(self):
        def sheet(*rows):
            cells = [[f'<c t="str"><v>{text}</v></c>' for text in row.split()] for row in rows]
            return read(excel("".join(f"<row>{''.join(row)}</row>" for row in cells))).text

        for rows, headers in (
            (("", "Costs", "dept cost", "x 4"), 2),
            (("", "dept 2024 2025", "x 4 5"), 2),
            (("", "Total 2000", "x 4"), 1),
            (("", "Group", "x 4", "y 5"), 1),
            (("dept cost", "x 4"), 1),
        ):
            self.assertEqual(sheet("town size", "a 1", *rows).count("\n| ---"), headers, rows)

    def test_a_books_notes_keep_their_marks_across_files(self):
        text = '<p>4.5%<a epub:type="noteref" href="n%20a.xhtml#x">7</a>, 3<a role="doc-noteref" href="n%20a.xhtml#y">8</a>'
        notes = '<aside id="x"><p>7 days.</p></aside><aside id="y"><p>8. Own.</p></aside>'
        hiding = {
            "b/s.css": "aside {display: none} @media all { p {text-decoration: line-through} }"
        }
        source = read(book({"a": text, "n": f'<link href="../s.css"/>{notes}'}, "an", **hiding))
        self.assertEqual(source.text, "4.5%[7], 3[8]\n\n~~[7] 7 days.~~\n\n~~8. Own.~~")

    def test_numbers_as_their_format_shows_them(self):
        for stored, code, expected in NUMBERS:
            self.assertEqual(shown(stored, code), expected, code)
        self.assertEqual(shown("0", "d/m/y", is_1904=True), "1904-01-01")

    def test_sheets_may_be_sparse_and_cells_unnumbered(self):
        rows = (
            '<row><c t="s"><v>0</v></c><c t="e"><v>#N/A</v></c><c r="XFD1"><v>1</v></c></row>'
            '<row r="1048576"><c r="B1048576" t="str"><f>x</f><v>a_x000A_b</v></c></row>'
        )
        strings = "<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>"
        lines = read(excel(rows, sharedStrings=strings)).text.split("\n")
        self.assertEqual(lines[2::3], ["| 東京 | #N/A |  | 1 |", "|  | a<br>b |  |  |"])

    def test_a_book_follows_its_spine(self):
        first = '<?xml version="1.0" encoding="ISO-8859-1"?><title/><script src="a"/><h1>Café</h1>'
        source = read(book({"a": "<!DOCTYPE html><p>End.", "z": first.encode("latin-1")}, "zma"))
        self.assertEqual(source.text, "# Café\n\nEnd.")
        self.assertEqual(source.notes, ("left out: chapters that the file lacks (1)",))

    def test_a_notebook_shows_outputs_and_errors(self):
        error = {"ename": "KeyError", "evalue": "'a'", "traceback": ["\x1b[31mline 1\x1b[0m"]}
        outputs = [
            {"output_type": "stream", "name": "stderr", "text": ["10%\r100%\n"]},
            {"data": {"text/plain": ["<HTML object>"], "text/html": "<p>Rich.</p>"}},
            {"data": {"text/plain": "<Figure>", "image/png": "AAAA"}},
            {"output_type": "error", **error},
        ]
        cells = [
            {"cell_type": "markdown", "source": ["# Run\n", "```"]},
            {"cell_type": "code", "source": "# go", "outputs": outputs},
        ]
        about = {"language_info": {"name": "python"}}
        data = json.dumps({"cells": cells, "metadata": about, "nbformat": 4}).encode()
        self.assertEqual(
            read(data).text,
            "# Run\n```\n```\n\n```python\n# go\n```\n\nOutput (stderr):\n```\n100%\n```\n\n"
            "Output:\n\nRich.\n\nOutput: a picture, not shown.\n\n"
            "Error:\n```\nline 1\nKeyError: 'a'\n```",
        )
        self.assertEqual(read(data, raw=True).text, data.decode())
        self.assertEqual(read(b'{"needs": ["nbformat"]}').form, Form.DATA)
        self.assertEqual(read(b"<html><p>A viewer.", "a.ipynb").form, Form.HTML)


class Refusals(unittest.TestCase):
    def assert_refused(self, data, cause, name="file"):
        with self.assertRaisesRegex(Failure, cause) as caught:
            read(data, name)
        self.assertEqual(caught.exception.code, 70)

    def test_each_names_its_cause(self):
        good = word(paragraph("Text"))
        doctype = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
        lock = '<e><CipherReference URI="b/text/a%20a.xhtml"/></e>'
        for data, cause in (
            (good[:-30], "damaged: its zip archive is cut short"),
            (re.sub(rb"(?s)(PK\x01\x02.{4})\0", b"\\1\x01", good), "encrypted"),
            (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
            (book({"a": "x"}, "a", **{"META-INF/encryption.xml": lock}), "encrypted"),
            (COMPOUND_FILE + bytes(600), "binary file"),
            (
                COMPOUND_FILE + "WordDocument".encode("utf-16-le"),
                r"old Word file \(.doc\).*soffice",
            ),
            (COMPOUND_FILE + "Workbook".encode("utf-16-le"), "old Excel file"),
            (
                zipped({"mimetype": ODF + "spreadsheet"}, zipfile.ZIP_STORED),
                "OpenDocument spreadsheet",
            ),
            (zipped({"xl/workbook.bin": "x"}), "binary Excel workbook"),
            (zipped({"META-INF/container.xml": "<a/>"}), "binary file"),
            (
                zipped({"inner.rtf": "{\\rtf1}", "inner.docx": good}, zipfile.ZIP_STORED),
                "binary file",
            ),
            (b"{\\rtf1 Text}", "Rich Text"),
            (b"HWP Document File V3.00 \x1a\1\2\3\4\5", "HWP 3"),
            (b'<?xml version="1.0"?><HWPML Version="2.8"/>', "HWPML"),
            (zipped({"word/document.xml": doctype}), "DOCTYPE"),
            (zipped({"word/document.xml": doctype.encode("utf-16")}), "DOCTYPE"),
            (word("<p>"), "malformed"),
            (word("<a>" * 500 + "</a>" * 500), "levels of XML"),
            (word(f'<a b="{"c" * 9_000_000}"/>'), "for one XML tag"),
            (word(""), "no text"),
            (excel('<row><c t="s"><v>3</v></c></row>'), "text that it does not have"),
            (zipped({"word/document.xml": "<a/>"}, zipfile.ZIP_BZIP2), "does not allow"),
            (zipped({"a/word/notes.txt": "x"}), "binary file.*--download"),
        ):
            self.assert_refused(data, cause)
        self.assert_refused(b'{"cells": [', "not valid JSON", "a.ipynb")

    def test_a_small_file_cannot_grow_without_limit(self):
        with patch("fetchlib.formats.package.MAX_UNPACKED", 1000):
            self.assert_refused(word(" " * 1000), "MB unpacked")
            half = paragraph("Text") + " " * 500
            self.assertEqual(read(word(half)).text, "Text")
            self.assert_refused(word(half, styles=half), "MB unpacked")
        rows = "<row>" + '<c t="s"><v>0</v></c>' * 1000 + "</row>"
        self.assert_refused(excel(rows, sharedStrings=f"<si><t>{'a' * 30000}</t></si>"), "20 MB")
        wide = "<row>" + "<c><v>1</v></c>" * 2000 + "</row>"
        self.assert_refused(excel(wide + "<row><c><v>1</v></c></row>" * 2000), "cells")

    def test_a_damaged_file_is_refused_or_read_unchanged(self):
        choose = random.Random(1)
        for name in ("pandoc.docx", "openpyxl.xlsx", "pandoc.epub"):
            whole = (FOLDER / name).read_bytes()
            expected = read(whole).text
            for _ in range(30):
                data = bytearray(whole)
                data[choose.randrange(4, len(data))] ^= 0xFF
                try:
                    source = read(bytes(data))
                except Failure as failure:
                    self.assertEqual(failure.code, 70)
                else:
                    self.assertTrue(source.text == expected or "file lacks" in str(source.notes))

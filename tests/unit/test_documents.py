"""Files that real programs wrote, and files that are refused."""

import random
import re
import unittest
import zipfile
from unittest.mock import patch

from office_files import (
    FOLDER,
    ODF,
    book,
    excel,
    paragraph,
    read,
    word,
    zipped,
)

from fetchlib.base.limits import COMPOUND_FILE
from fetchlib.errors import Failure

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
# fmt: on


class Readings(unittest.TestCase):
    def test_files_that_real_programs_wrote(self):
        self.assertEqual({name for name, _ in WRITTEN}, {path.name for path in FOLDER.iterdir()})
        for name, parts in WRITTEN:
            source = read((FOLDER / name).read_bytes())
            said = "\n".join([source.text, *source.notes])
            self.assertRegex(said, "(?s)" + ".*".join(map(re.escape, parts)), name)
            self.assertNotIn("40", said)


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

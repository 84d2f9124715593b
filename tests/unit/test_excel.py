"""Excel files and their number formats, built here."""

import unittest

from office_files import (
    excel,
    read,
)

from fetchlib.formats.office.number_formats import shown

# fmt: off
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


class Excel(unittest.TestCase):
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

"""Numbered titles in boxes become headings, in Word and both Hangul formats."""

import unittest

import hangul_files as hangul
from office_files import cell, paragraph, read, run, word
from test_hangul import held, p, tc


def table(*rows):
    return "<tbl>" + "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows) + "</tbl>"


def heading(level, text):
    return paragraph(run(text), f'<outlineLvl val="{level - 1}"/>')


def outline(*blocks):
    return [line for line in read(word("".join(blocks))).text.split("\n") if line.startswith("#")]


class Titles(unittest.TestCase):
    def test_what_is_a_title(self):
        for cells in (
            ["1", "사업 개요"],
            ["Ⅱ", "", "신청 자격"],
            ["IV", "Fees"],
            ["2-1", "지원 내용"],
            ["붙임 1", "신청서"],
            ["3. 접수 방법"],
            ["제2장 총칙"],
            ["[별첨] 2026년 일정"],
        ):
            self.assertEqual(outline(table(cells)), [f"# {' '.join(filter(None, cells))}"])

    def test_what_is_none(self):
        for rows in (
            [["1", "홍길동"], ["2", "김철수"]],
            [["1", "홍길동", "서울"]],
            [["1", "500원"]],
            [["2026", "예산"]],
            [["1. 서류는 돌려주지 않습니다."]],
            [["3 days only"]],
            [["1.5 kg"]],
            [["I agree"]],
            [["1", "긴 " * 40]],
        ):
            self.assertEqual(outline(table(*rows)), [], rows)

    def test_a_box_inside_a_cell_stays_text(self):
        inner = f"<tc>{table(['1', 'Fees'])}</tc>"
        text = read(word(f"<tbl><tr>{inner}{cell('x')}{cell('y')}</tr></tbl>")).text
        self.assertIn("| 1; Fees | x | y |", text)

    def test_each_style_of_number_is_a_level(self):
        numbers = ("Ⅰ", "1", "가", "2", "Ⅱ", "1", "붙임 1", "1", "붙임 2")
        found = outline(*(table([number, "제목"]) for number in numbers))
        self.assertEqual([line.count("#") for line in found], [1, 2, 3, 2, 1, 2, 1, 2, 1])

    def test_boxes_and_headings_make_one_outline(self):
        first, second = table(["1", "Fees"]), table(["2", "Hours"])
        self.assertEqual(
            outline(first, heading(1, "Boats"), second), ["# 1 Fees", "## Boats", "# 2 Hours"]
        )
        self.assertEqual(
            outline(heading(2, "Boats"), first, second, heading(2, "Cars")),
            ["## Boats", "### 1 Fees", "### 2 Hours", "## Cars"],
        )

    def test_text_boxes_and_hangul_files(self):
        boxed = f"<r><drawing><txbxContent>{paragraph(run('1. 개요', '<b/>'))}</txbxContent></drawing></r>"
        self.assertEqual(read(word(paragraph(run("본문") + boxed))).text, "# 1. 개요\n\n본문")
        row = p(f"<tbl>{tc(0, 0, 2, 1, p('Ⅰ'))}{tc(0, 2, 1, 1, p('개요'))}</tbl>")
        shape = p(f"<rect>{held('drawText', p('1. 목적'))}</rect>")
        self.assertEqual(read(hangul.hwpx(row + shape)).text, "# Ⅰ 개요\n\n## 1. 목적")
        cells = [hangul.cell(0, n, 1, 1, hangul.paragraph(t)) for n, t in enumerate(("1", "개요"))]
        self.assertEqual(
            read(hangul.hwp(hangul.paragraph("", hangul.table(*cells)))).text, "# 1 개요"
        )

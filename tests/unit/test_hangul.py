"""HWP 5 and HWPX files, built here."""

import random
import unittest
from pathlib import Path
from unittest.mock import patch

import hangul_files as build
from hangul_files import DEFINITIONS, NOTICE, hwp, hwp_of, hwpx, information, packed, paragraph

from fetchlib.base.records import Download, Request
from fetchlib.errors import Failure
from fetchlib.formats import read_download

SKILL = Path(__file__).resolve().parents[2] / "skills/web"
EXPECTED = """\
# 제3장 모집

   - 가. 서류
   - 나. 면접
- ☑ 동의

10^6 원\t~~84~~ 61
끝《\ufffd

[누리집](http://a.example)홍[^1]

[^1]: 각주

표 7

| 구분 | ← | 금 500원 |
| --- | --- | --- |
| 가<br>나 | x; y | ↑ |

표 뒤

틀

앞

글상자

${a} over {b}$

Page header: 초안"""


def read(data):
    return read_download(Download(data, "", "https://site.example/a"), Request(float("inf")))


def p(content, shape=0):
    content = content if "<" in content else f"<t>{content}</t>"
    return f'<p paraPrIDRef="{shape}"><run>{content}</run></p>'


def held(tag, *paragraphs):
    return f"<{tag}><subList>{''.join(paragraphs)}</subList></{tag}>"


def tc(row, column, height, width, *paragraphs):
    place = f'<cellAddr rowAddr="{row}" colAddr="{column}"/>'
    span = f'<cellSpan rowSpan="{height}" colSpan="{width}"/>'
    return f"<tr><tc><subList>{''.join(paragraphs)}</subList>{place}{span}</tc></tr>"


def field(kind, command, text):
    values = f'<parameters><stringParam name="Command">{command}</stringParam></parameters>'
    start = f'<ctrl><fieldBegin type="{kind}" dirty="0">{values}</fieldBegin></ctrl>'
    return f"{start}<t>{text}</t><ctrl><fieldEnd/></ctrl>"


PROMPT = "Direction:wstring:2:이름 HelpState:"
# fmt: off
HEADER = (
    '<charPr id="1"><supscript/></charPr><charPr id="2"><strikeout shape="SOLID"/></charPr><charPr id="3"><strikeout shape="3D"/></charPr>'
    '<numbering id="1"><paraHead level="1" start="3" numFormat="DIGIT">제^1장</paraHead><paraHead level="2" numFormat="HANGUL_SYLLABLE">^2.</paraHead></numbering>'
    '<bullet id="1" char="\uf0fe"/><paraPr id="1"><heading type="OUTLINE" level="0"/></paraPr><paraPr id="3"><heading type="BULLET" idRef="1"/></paraPr>'
    '<paraPr id="2"><switch><case><heading type="NUMBER" idRef="1" level="1"/></case><default><heading type="NONE"/></default></switch></paraPr>'
)
BOX = f"<rect>{held('drawText', p('글상자'))}<shapeComment>사각형입니다.</shapeComment></rect>"
SECTION = "".join([
    p('<secPr outlineShapeIDRef="1"/><t>모집</t>', 1), p("서류", 2), p("면접", 2), p("동의", 3),
    p('<t>10</t></run><run charPrIDRef="1"><t>6</t></run><run><t>원<tab/></t></run><run charPrIDRef="2"><t>84</t></run>'
      '<run charPrIDRef="3"><t> 6<deleteBegin/>0<deleteEnd/>1<lineBreak/>끝\U000f0854\ue123</t>'),
    p(field("HYPERLINK", "http\\://a.example;1;0;0;", "누리집") + field("CLICK_HERE", PROMPT, "이름") + field("CLICK_HERE", PROMPT, "홍")
      + held("footNote", p('<autoNum numType="FOOTNOTE" num="1"/><t>각주</t>'))),
    p("<tbl>" + held("caption", p('<t>표 </t><autoNum numType="TABLE" num="7"/>')) + tc(0, 0, 1, 2, p("구분")) + tc(0, 2, 2, 1, p("금 500원"))
      + tc(1, 0, 1, 1, p("가"), p("나")) + tc(1, 1, 1, 1, p(f"<tbl>{tc(0, 0, 1, 1, p('x'))}{tc(0, 1, 1, 1, p('y'))}</tbl>")) + "</tbl><t>표 뒤</t>"),
    p(f"<tbl>{tc(0, 0, 1, 1, p('틀'))}</tbl>"),
    p(f"<t>앞</t><switch><case>{BOX}</case><default>{BOX}</default></switch>"),
    p("<equation><script>{a} over {b}</script></equation>" + held("header", p("초안")) + held("hiddenComment", p("숨은 설명"))),
])
# fmt: on


class Readings(unittest.TestCase):
    def test_one_notice_reads_alike_in_each_form(self):
        files = [hwp(*NOTICE, definitions=DEFINITIONS, flags=flags) for flags in (0, 1)]
        for data in [*files, hwpx(SECTION, header=HEADER)]:
            source = read(data)
            self.assertEqual(source.text, EXPECTED)
            self.assertIn("left out: hidden comments (1)", source.notes)
            self.assertIn("equations are in Hancom's notation, which is not TeX", source.notes)

    def test_sections_come_by_number_or_as_listed(self):
        names = [f"s{number}" for number in range(12)]
        binary = hwp_of(information([], 12), [packed([paragraph(name)]) for name in names])
        for data in (binary, hwpx(*map(p, names))):
            self.assertEqual(read(data).text.split(), names)
        items = '<item id="a" href="section0.xml"/><item id="b" href="Contents/section1.xml"/>'
        order = {"Contents/content.hpf": f'<p>{items}<itemref idref="b"/><itemref idref="a"/></p>'}
        self.assertEqual(read(hwpx(p("a"), p("b"), **order)).text, "b\n\na")

    def test_long_records_and_large_files(self):
        text = "가😀" * 3000
        self.assertEqual(read(hwp(paragraph(text), flags=0, Picture=bytes(7_500_000))).text, text)

    def test_cells_that_claim_one_place_are_all_kept(self):
        cells = [tc(0, 0, 1, 1, p("가")), tc(0, 1, 1, 1, p("나")), tc(0, 1, 1, 1, p("다"))]
        source = read(hwpx(p(f"<tbl>{''.join(cells)}</tbl>")))
        self.assertIn("| 가 | 나<br>다 |", source.text)
        self.assertIn("claim one place", source.notes[0])

    def test_ticks_and_tracked_changes(self):
        boxes = '<checkBtn caption="예" value="CHECKED"/><checkBtn caption="아니요"/>'
        self.assertEqual(read(hwpx(p(boxes))).text, "☒ 예 ☐ 아니요")
        self.assertIn("tracks changes", read(hwp(paragraph("가"), flags=1 << 14)).notes[0])

    def test_hancoms_notice_is_in_the_source_and_the_manual(self):
        notice = "본 제품은 한컴의 HWP 문서 파일(.hwp) 공개 문서를 참고하여 개발하였습니다."
        for name in ("fetchlib/formats/hangul/__init__.py", "references/documents.md"):
            self.assertIn(notice, (SKILL / name).read_text("utf-8"))


class Refusals(unittest.TestCase):
    def test_each_names_its_cause(self):
        text, deep = paragraph("가"), paragraph("가")
        for _ in range(70):
            deep = paragraph("", build.control("gso ", b"", build.LIST, deep))
        good = hwp(text)
        lock = {"META-INF/manifest.xml": "<m><f><encryption-data/></f></m>"}
        diagonal = "".join(tc(n, n, 1, 1, p("가")) for n in range(1800))
        for data, cause in (
            (hwp(text, flags=3), "HWP file is locked by a password"),
            (hwp(text, flags=5), "HWP file is a distribution document"),
            (hwp(text, flags=1 << 10), "DRM"),
            (hwpx("noise<", **lock), "HWPX file is locked"),
            (good[:-600], "cut short"),
            (good[:-512] + bytes(512), "loop"),
            (hwp_of(information([], 2), [packed([text])]), "part that it needs is missing"),
            (hwp_of(information([]), [packed([text])[:-5]]), "record is cut short"),
            (hwp(text, DocInfo=b"\xff" * 9), "compressed text is corrupt"),
            (hwp(deep), "120 levels"),
            (hwpx(p(f"<tbl>{diagonal}</tbl>")), "cells"),
            (build.compound({"WordDocument": b"HWP Document File"}, []), "old Word file"),
        ):
            with self.assertRaisesRegex(Failure, cause) as caught:
                read(data)
            self.assertEqual(caught.exception.code, 70)

    def test_a_small_file_cannot_inflate_without_limit(self):
        with patch("fetchlib.formats.package.MAX_UNPACKED", 5000):
            self.assertRaisesRegex(Failure, "MB unpacked", read, hwp(paragraph("가" * 3000)))

    def test_damage_gives_a_failure_or_text(self):
        choose, whole = random.Random(1), hwp(*NOTICE, definitions=DEFINITIONS, flags=0)
        for _ in range(200):
            data = bytearray(whole)
            data[choose.randrange(8, len(data))] = choose.randrange(256)
            try:
                self.assertTrue(read(bytes(data)).text.encode())
            except Failure as failure:
                self.assertEqual(failure.code, 70)

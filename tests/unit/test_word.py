"""Word files, built here."""

import re
import unittest

from office_files import (
    RELATIONS,
    cell,
    field,
    listed,
    paragraph,
    read,
    run,
    word,
    zipped,
)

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


class Word(unittest.TestCase):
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

"""The layout of a PDF's words. Pages are drawn as text: a character is 5 points by 12."""

import html
import random
import re
import textwrap
import unittest

from fetchlib.base.records import Form
from fetchlib.formats.pdf import links, pages
from fetchlib.formats.pdf.drawings import Drawing
from fetchlib.formats.pdf.words import Box
from fetchlib.text.structure import structure_of

LEFT = "the harbour workshop keeps these notes for anyone who has to look after the pumps through the long winter, and they are revised each autumn after the last of the visiting boats has gone away to the south for the rest of the year, when the quay is quiet again"
RIGHT = "when in doubt you should stop the pump, close both valves and write down what you saw, since most faults turn out to be weed in the strainer and take no more than ten minutes to clear with a stiff brush and a bucket of clean water from the tap"
KOREAN = "항구의 작업장은 겨울 내내 펌프를 돌보는 사람을 위해 이 기록을 남기며 해마다 가을에 고쳐 쓴다".split()
TABLE = """\
Model          Litres         Watts          Crowns         Weight
Tern           40             60             84             12
Skua                          150            139            19
Gannet         210                           305            44"""
ERRORS = """\
Connection refused by the server      Check that the service is running
Certificate has expired already       Renew it with the usual command
Too many requests in a minute         Wait for a while and try again
The disk is full of old log files     Delete the oldest of the archives"""
WRAPPED_CELLS = """\
the strainer is blocked by weed or    stop the pump, close both valves
by something from the harbour         and clear it with a stiff brush

the motor is hot although the fan     wait for twenty minutes and then
turns as it should                    measure the current on each phase

no water comes although the motor     prime the pump through the plug
runs                                  that is on top of the housing"""


def word(left, top, text, height=10, letter=5):
    box = f'xMin="{left:f}" yMin="{top:f}" xMax="{left + letter * len(text):f}" yMax="{top + height:f}"'
    return f"<word {box}>{html.escape(text)}</word>"


def drawn(page, height=10):
    words = []
    for row, line in enumerate(page.split("\n")):
        words += [word(5 * m.start(), 12 * row, m[0], height) for m in re.finditer("[^ ]+", line)]
    return words


def page_of(words, lines=(), level_words=()):
    drawing, reader = Drawing(is_unknown=True), pages.Reader()
    drawing.lines = [Box(*line) for line in lines]
    reader.add("".join(words), drawing, "".join(level_words))
    return reader.pages()[0]


def text_of(page):
    return page_of(drawn(page)).text


def side_by_side(*texts):
    columns = [textwrap.wrap(text, 34) for text in texts]
    return "\n".join("".join(f"{line:38}" for line in row) for row in zip(*columns))


def opening(text, lines=7):
    return "\n".join(textwrap.wrap(text, 34)[:lines])


class Columns(unittest.TestCase):
    def test_columns_are_read_in_turn(self):
        for texts in ((LEFT, RIGHT), (LEFT, RIGHT, LEFT.replace("the", "our"))):
            found = text_of(side_by_side(*texts))
            places = [found.index(opening(text)) for text in texts]
            self.assertEqual(places, sorted(places))

    def test_a_wide_table_above_columns_keeps_its_rows(self):
        found = text_of(f"{TABLE}\n\n\n{side_by_side(LEFT, RIGHT)}")
        for part in (TABLE, opening(LEFT), opening(RIGHT)):
            self.assertIn(part, found)

    def test_the_running_head_does_not_part_the_columns(self):
        head = "Notes on the pumps of the harbour     Journal of Small Machines, page 7"
        self.assertTrue(text_of(f"{head}\n\n\n{side_by_side(LEFT, RIGHT)}").startswith(head))

    def test_bands_of_columns_are_read_in_turn(self):
        texts = (LEFT, RIGHT, LEFT.replace("the", "our"), RIGHT.replace("and", "but"))
        for between in ("Ship    Fee\nTug     4\nFerry   6", "Next steps"):
            found = text_of(
                f"{side_by_side(*texts[:2])}\n\n{between}\n\n{side_by_side(*texts[2:])}"
            )
            parts = [*map(opening, texts[:2]), between, *map(opening, texts[2:])]
            places = [found.index(part) for part in parts]
            self.assertEqual(places, sorted(places))

    def test_a_table_in_one_column_does_not_part_the_page(self):
        left = f"{opening(LEFT, 5)}\n\nShip   Fee\nTug    4\n\n{opening(LEFT.replace('the', 'our'), 5)}"
        right = textwrap.wrap(f"{RIGHT} {RIGHT}", 34)
        found = text_of("\n".join(f"{a:38}{b}" for a, b in zip(left.split("\n"), right)))
        self.assertLess(found.index("our harbour"), found.index("when in doubt"))

    def test_tables_stay_as_they_are(self):
        for table in (TABLE, ERRORS, WRAPPED_CELLS):
            self.assertEqual(text_of(table), table)

    def test_a_gutter_that_is_little_wider_than_a_space(self):
        words = []
        for start, text in ((0, LEFT), (178.9, RIGHT)):
            for row, line in enumerate(textwrap.wrap(text, 34)[:7]):
                letter = 170 / len(line)
                for found in re.finditer("[^ ]+", line):
                    words.append((row, start + letter * found.start(), found[0], letter))
        page = page_of([word(x, 12 * row, text, 10, size) for row, x, text, size in sorted(words)])
        self.assertIn(opening(LEFT), page.text)

    def test_ragged_korean_columns_are_read_in_turn(self):
        rng = random.Random(1)
        texts = [" ".join(rng.choices(KOREAN, k=90)) for _ in range(2)]
        self.assertIn(opening(texts[0]), text_of(side_by_side(*texts)))


class TablesAcrossGutters(unittest.TestCase):
    def ledger(self, rng, case, kinds):
        def cell(kind):
            phrase = textwrap.wrap(" ".join(rng.sample(LEFT.split(), rng.randint(4, 8))), 34)[0]
            return f"{case(phrase):38}" if kind == "p" else f"{rng.randrange(9999):<8}"

        return "\n".join("".join(map(cell, kinds)).rstrip() for _ in range(30))

    def test_long_tables_of_phrases_keep_their_rows(self):
        for seed in range(40):
            rng = random.Random(seed)
            case = rng.choice((str.upper, str.title, str.capitalize))
            table = self.ledger(rng, case, rng.choice(("nnpnp", "pp", "npp", "ppn", "pnnnp")))
            self.assertEqual(text_of(table), table, seed)

    def test_small_letters_after_short_lines_show_phrases_and_not_prose(self):
        phrases = ("closed until the end of the winter", "open on all working days")
        table = "\n".join(f"{phrases[n % 2]:38}{phrases[n % 3 % 2]}" for n in range(30))
        self.assertEqual(text_of(table), table)

    def test_phrases_that_nearly_fill_their_cells_keep_their_rows(self):
        for seed in range(40):
            rng = random.Random(seed)
            words, stop = rng.choice((KOREAN, LEFT.split())), rng.choice(("", "."))
            texts = (" ".join(rng.sample(words, 12)) for _ in range(60))
            cells = [textwrap.wrap(text, rng.randint(29, 34))[0] + stop for text in texts]
            table = "\n".join(f"{left:38}{right}" for left, right in zip(cells[::2], cells[1::2]))
            self.assertEqual(text_of(table), table, seed)

    def test_a_ledger_below_columns_of_prose(self):
        table = self.ledger(random.Random(1), str.capitalize, "ppn")
        found = text_of(f"{side_by_side(LEFT, RIGHT)}\n\n\n{table}")
        for part in (table, opening(LEFT), opening(RIGHT)):
            self.assertIn(part, found)

    def test_a_table_does_not_take_the_gutters_of_the_page_before(self):
        reader, table = pages.Reader(), self.ledger(random.Random(2), str.upper, "pnn")
        for page in (side_by_side(LEFT, RIGHT), table):
            reader.add("".join(drawn(page)), Drawing())
        self.assertEqual(reader.pages()[1].text, table)

    def test_rules_tell_a_table_whose_cells_are_all_prose(self):
        page = side_by_side(f"{LEFT} {LEFT}", f"{RIGHT} {RIGHT}")
        rules = [(0, top, 360, top) for top in (-1, 59, 119, 191)]
        self.assertEqual(page_of(drawn(page), rules).text.split(), page.split())
        self.assertIn(opening(LEFT), page_of(drawn(page), [rules[0], rules[-1]]).text)


class Strikes(unittest.TestCase):
    def test_which_lines_strike(self):
        plain = "The fee is 30 45 euros a day"
        for lines, expected in (
            ([(55, 5, 65, 5)], "The fee is ~~30~~ 45 euros a day"),
            ([(55, 5, 70, 5)], "The fee is ~~30~~ 45 euros a day"),
            ([(0, 5, 30, 5), (30, 5, 65, 5)], "~~The fee is 30~~ 45 euros a day"),
            ([(55, 4, 65, 4), (55, 6, 65, 6)], "The fee is ~~30~~ 45 euros a day"),
            ([(55, 5, 60, 5)], "The fee is ~~3~~0 45 euros a day"),
            ([(56.2, 5, 58.8, 5)], "The fee is ~~3~~0 45 euros a day"),  # as short as a hyphen
            ([(55, 9, 65, 9)], plain),  # an underline
            ([(55, 1, 65, 1)], plain),
            ([(-60, 5, 300, 5)], plain),  # a rule that runs on
            ([(60, -9, 60, 20)], plain),
        ):
            self.assertEqual(page_of(drawn(plain), lines).text, expected)

    def test_each_line_and_cell_has_its_own_marks(self):
        page = page_of(drawn("Tern     40\nSkua     60"), [(0, 5, 55, 5), (0, 17, 20, 17)])
        self.assertEqual(page.text.split(), ["~~Tern~~", "~~40~~", "~~Skua~~", "60"])

    def test_the_bar_of_a_fraction_is_no_strike(self):
        self.assertEqual(page_of([word(0, 0, "12", 14, 2)], [(0, 7, 4, 7)]).text, "12")


class UpsideDown(unittest.TestCase):
    def inverted(self, page):
        found = (
            (row, m)
            for row, line in enumerate(page.split("\n"))
            for m in re.finditer("[^ ]+", line)
        )
        return [word(400 - 5 * m.end(), 700 - 12 * row, m[0]) for row, m in found]

    def test_a_page(self):
        for page in (opening(LEFT), TABLE):
            self.assertEqual(page_of(self.inverted(page)).text, page)

    def test_one_line_of_a_page(self):
        page = page_of(drawn(opening(LEFT)) + self.inverted("Answer: the red valve"))
        self.assertEqual(page.text, f"{opening(LEFT)}\n\nAnswer: the red valve")


class Lines(unittest.TestCase):
    def test_hyphens(self):
        for page, expected in (
            ("between 10-\n20 units", "between 10-20\nunits"),
            ("pass --max-\nretries now", "pass --max-retries\nnow"),
            ("the impel-\nler turns", "the impeller\nturns"),
            ("the impel\xad\nler turns", "the impeller\nturns"),
            ("a well-\nknown fault", "a well-known\nfault"),
            ("re-sign it, then re-\nsign more", "re-sign it, then re-sign\nmore"),
            ("a lock, a free lock-\nfree queue", "a lock, a free lock-free\nqueue"),
            ("in UTF-\n8 only", "in UTF-8\nonly"),
            ("pre-\nand post-war", "pre-\nand post-war"),
            ("a dash -\nstays", "a dash -\nstays"),
            ("Tern      type A-\nSkua      type B", "Tern      type A-\nSkua      type B"),
            ("Tern      type A-\nSkua", "Tern      type A-\nSkua"),
            ("-c        the com-\n          mand runs", "-c        the command\n          runs"),
        ):
            self.assertEqual(text_of(page), expected)

    def test_characters(self):
        for page, expected in (
            ("\u2212\u2212debug the \ufb01le", "--debug the file"),
            ("de\x1cne a \x14 b", "define a \ufffd b"),
            ("# include <omp.h>", " # include <omp.h>"),
            ("\u200b[page 7]", " [page 7]"),
        ):
            self.assertEqual(text_of(page), expected)

    def test_raised_and_lowered_figures_do_not_join_a_number(self):
        for script, expected in (
            (word(10, -2, "3", 7), "10^3"),
            (word(10, 0, "\u22123", 11), "10^-3"),
            (word(10, 5, "2", 7), "10_2"),
            (word(10, -2, "th", 7), "10th"),
        ):
            self.assertEqual(page_of([word(0, 0, "10"), script]).text, expected)

    def test_a_note_mark_after_punctuation_does_not_join_a_number(self):
        for figure in ("25.", "1,200,", "4.5%", "“300”"):
            mark = word(5 * len(figure), -2, "1", 7)
            self.assertEqual(page_of([word(0, 0, figure), mark]).text, f"{figure}^1")

    def test_slanted_text_is_set_apart_and_level_words_stay(self):
        first, *rest = drawn("The fee is 111")
        slanted = [word(70 + 5 * n, -6 * n, letter) for n, letter in enumerate("DRAFT")]
        all_words = [*slanted[::-1], first, *rest, word(0, 50, "7", 20)]
        page = page_of(all_words, level_words=rest)
        self.assertEqual(page.text.split("\n")[0], "The fee is 111")
        self.assertEqual(page.with_slanted().split()[4:], ["7", "Slanted", "text:", "DRAFT"])

    def test_a_page_stays_if_pdftotext_takes_all_of_it_for_slanted(self):
        level = [*drawn(opening(LEFT)), word(0, 86, "x"), word(5, 84, "y")]
        slanted = [word(70 + 20 * n, 60 - 20 * n, c, 30, 20) for n, c in enumerate("DRAFT")]
        found = page_of(slanted + level, level_words=["<page>"])
        self.assertEqual((found.text, found.slanted), (f"{opening(LEFT)}\nxy", "DRAFT"))

    def test_parts_of_a_word_that_are_drawn_again_do_not_count(self):
        parts = [word(0, 0, "48"), word(15, 0, "5"), word(0, 0, "48.5"), word(25, 0, "48")]
        self.assertEqual(page_of(parts).text, "48.5 48")

    def test_text_beside_a_table_does_not_part_a_row(self):
        words = [word(200, 0, "Legend"), word(100, 5, "1783"), word(0, 6, "Tern")]
        self.assertEqual(page_of(words).text.split("\n")[1].split(), ["Tern", "1783"])

    def test_link_targets(self):
        url = "https://a.example/x"
        for text, words, expected in (
            ("Get it here.", "here", f"Get it [here]({url})."),
            ("here or here", "here", f"here or here\n\nLinks: [here]({url})"),
            ("Tern    40", "Tern", f"Tern    40\n\nLinks: [Tern]({url})"),
            ("A logo", "", f"A logo\n\nLinks: [link]({url})"),
        ):
            self.assertEqual(links.with_links(text, {url: words}), expected)

    def test_leaders_become_a_gap(self):
        self.assertEqual(
            text_of("Pumps . . . . . . 12\nand so on . . ."),
            "Pumps             12\nand so on . . .",
        )

    def test_a_font_that_claims_too_much_height_keeps_its_lines(self):
        page = opening(LEFT)
        self.assertEqual(page_of(drawn(page, height=50)).text, page)

    def test_a_large_label_and_its_value_are_no_heading(self):
        body = [word(0, 60 + 12 * row, "harbour" * 9) for row in range(9)]
        for label, is_heading in (("Country", False), ("4.2", True), ("IV", True), ("제1장", True)):
            text = page_of([word(0, 0, label, 14), word(90, 0, "Chile", 14), *body]).text
            self.assertEqual(text.startswith("#"), is_heading, text)

    def test_a_numbered_item_is_no_heading_among_numbered_sections(self):
        text = "[page 1]\n\n# 1 Pumps\n\n1.1 Small Pumps\n\n7. Close the Valve\n\n# 2 Lamps"
        titles = [heading.title for heading in structure_of(text, Form.PAGED).sections]
        self.assertEqual(titles, ["1 Pumps", "1.1 Small Pumps", "2 Lamps"])

    def test_japanese_lines_are_joined(self):
        first, second = "ファイルを読む" * 3 + "オペレーシ", "ョンは遅い。"
        self.assertEqual(text_of(f"{first}\n{second}"), first + second)

    def test_right_to_left(self):
        for meant, as_drawn in (
            ("שואבת 1,250.5 ליטרים (בערך) בדקה.", ".הקדב (ךרעב) םירטיל 1,250.5 תבאוש"),
            ("הריצו את pump --drain לפני החורף", "ףרוחה ינפל pump --drain תא וצירה"),
            ("דגם     ליטרים\nשחף     40", "םירטיל     םגד\n    40     ףחש"),
            (
                "He said שלום עולם to the keeper of the light.",
                "He said םלוע םולש to the keeper of the light.",
            ),
            ("سلام", "\ufee1\ufefc\ufeb3"),
        ):
            self.assertEqual(text_of(as_drawn), meant)

    def test_a_page_of_unnamed_signs_is_garbled(self):
        self.assertTrue(page_of(drawn("\ue001\ue002\x03\x04 " * 9)).is_garbled)
        self.assertFalse(page_of(drawn("\uf0b7 a bullet from a symbol font\n" * 30)).is_garbled)

"""What is read straight from a PDF's bytes: its objects, and the lines and links of its pages."""

import random
import time
import unittest
import zlib
from contextlib import suppress

from fetchlib.formats.pdf import drawings, objects

ROOT = b"<< /Type /Catalog /Pages 2 0 R >>"
TREE = b"<< /Kids [3 0 R] /MediaBox [0 0 200 100] /Resources << /XObject << /X 5 0 R >> >> >>"
LINE = b"10 90 m 50 90 l S"
SEEN = (10, 10, 50, 10)


def stream(data, entries=b""):
    return b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(data), entries, data)


def deflated(data, entries=b""):
    return stream(zlib.compress(data), b"/Filter /FlateDecode " + entries)


def with_objects(start, numbered, trailer=b""):
    index = b"xref\n"
    for number, body in numbered.items():
        index += b"%d 1\n%010d 00000 n \n" % (number, len(start))
        start += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = b"trailer\n<< /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n" % (trailer, len(start))
    return start + index + end


def document(program, page=b"", form=b"null", trailer=b""):
    bodies = [ROOT, TREE, b"<< /Contents 4 0 R %s >>" % page, deflated(program), form]
    return with_objects(b"%PDF-1.4\n", dict(enumerate(bodies, 1)), trailer)


def packed_document(program):
    """With its dictionaries in an object stream, and its index in a stream with a predictor."""
    bodies = [ROOT, TREE, b"<< /Contents [4 0 R] >>"]
    head = b"1 0 2 %d 3 %d " % (len(ROOT), len(ROOT + TREE))
    data, rows = b"%PDF-1.5\n", [bytes([2, 0, 6, at]) for at in range(3)]
    pack = deflated(head + b"".join(bodies), b"/First %d" % len(head))
    for number, body in ((4, deflated(program)), (6, pack)):
        rows.append(b"\1" + len(data).to_bytes(2, "big") + b"\0")
        data += b"%d 0 obj %s endobj\n" % (number, body)
    steps = [bytes((a - b) % 256 for a, b in zip(*pair)) for pair in zip(rows, [bytes(4), *rows])]
    entries = b"/W [1 2 1] /Size 7 /Index [1 4 6 1] /DecodeParms << /Predictor 12 /Columns 4 >>"
    index = deflated(b"".join(b"\2" + step for step in steps), entries + b" /Root 1 0 R")
    return data + b"7 0 obj %s endobj\nstartxref\n%d\n%%%%EOF" % (index, len(data))


def drawing_of(data, seconds=60):
    return list(drawings.of_pages(objects.File(data, time.monotonic() + seconds)))[0]


class Lines(unittest.TestCase):
    def test_ways_to_draw_a_line(self):
        for program, expected in (
            (LINE, [SEEN]),
            (b"10 89 40 1 re f", [(10, 10, 50, 11)]),
            (b"q 2 0 0 2 10 90 cm 0 0 m 20 0 l S Q " + LINE, [SEEN, SEEN]),
            (b"BT (10 5 m 50 5 l S) Tj ET " + LINE, [SEEN]),
            (b"BI /W 1 ID 2 0 0 2 0 0 cm EI " + LINE, [SEEN]),
            (b"Q x y l " + LINE, [SEEN]),
            (b"12 w " + LINE, []),  # a highlighter
            (b"10 80 40 12 re f", []),
            (b"10 89 40 1 re W n", []),
            (b"10 90 m 50 60 l S", []),
        ):
            self.assertEqual(drawing_of(document(program)).lines, expected, program)

    def test_a_form_is_drawn_where_it_is_called(self):
        form = stream(b"0 0 m 40 0 l S", b"/Subtype /Form /Matrix [1 0 0 1 10 0]")
        self.assertEqual(drawing_of(document(b"1 0 0 1 0 90 cm/X Do", form=form)).lines, [SEEN])

    def test_what_a_form_crops_is_not_drawn(self):
        form = stream(LINE + b" 10 20 m 50 20 l S", b"/Subtype /Form /BBox [0 50 200 100]")
        self.assertEqual(drawing_of(document(b"/X Do", form=form)).lines, [SEEN])

    def test_places_follow_the_page_as_it_is_shown(self):
        for page, expected in (
            (b"/Rotate 90", (90, 10, 90, 50)),
            (b"/Rotate 180", (150, 90, 190, 90)),
            (b"/Rotate -90", (10, 150, 10, 190)),
            (b"/MediaBox [5 0 200 95]", (5, 5, 45, 5)),
        ):
            self.assertEqual(drawing_of(document(LINE, page)).lines, [expected])

    def test_the_direction_of_text(self):
        for program, slants, is_inverted in (
            (b"BT 1 0 .2 1 0 0 Tm (Tm) Tj ET", False, False),
            (b"BT 0 1 -1 0 0 0 Tm ET", False, False),
            (b"BT .7 .7 -.7 .7 0 0 Tm ET", True, False),
            (b".7 .7 -.7 .7 0 0 cm BT ET", True, False),
            (b"0 1 -1 0 0 0 cm BT 0 1 -1 0 0 0 Tm ET", False, True),
        ):
            found = drawing_of(document(program))
            self.assertEqual((found.may_slant, found.may_be_upside_down), (slants, is_inverted))

    def test_annotations(self):
        link = rb"<< /Subtype /Link /Rect [10 80 50 90] /A << /URI (https://a.example/\050x\)(y)) >> >>"
        strike = b"<< /Subtype /StrikeOut /QuadPoints [10 95 50 95 10 85 50 85] /F %d >>"
        found = drawing_of(document(b"", b"/Annots [%s %s %s]" % (link, strike % 4, strike % 2)))
        self.assertEqual(found.links, [("https://a.example/(x)(y)", (10, 10, 50, 20))])
        self.assertEqual(found.lines, [SEEN])
        self.assertFalse(found.has_fields)


class Files(unittest.TestCase):
    def test_packed_objects(self):
        self.assertEqual(drawing_of(packed_document(LINE)).lines, [SEEN])

    def test_a_later_edit_wins(self):
        first = document(b"0 0 m 9 0 l S")
        edited = with_objects(first, {4: stream(LINE)}, b"/Prev %d" % first.index(b"xref"))
        self.assertEqual(drawing_of(edited).lines, [SEEN])

    def test_what_is_left_to_poppler(self):
        for data in (
            document(LINE, trailer=b"/Encrypt 9 0 R"),
            document(LINE).replace(b"FlateDecode", b"LZWDecode  "),
            document(LINE).replace(b"%PDF-1.4\n", b"%PDF-1.4\n% a comment\n"),
            document(b"/X Do", form=stream(b"/X Do", b"/Subtype /Form")),
            document(b" " * 30_000_000),
            document(LINE, b"/Annots [%s]" % (b"/a " * 1_000_000)),
            document(LINE)[:-40],
        ):
            with self.assertRaises(objects.UNUSUAL):
                drawing_of(data)

    def test_work_stops_at_the_deadline(self):
        with self.assertRaises(objects.UNUSUAL):
            drawing_of(document(LINE), -1)

    def test_damage_raises_nothing_else(self):
        rng, read = random.Random(1), 0
        for _ in range(1500):
            data = bytearray(rng.choice((document, packed_document))(LINE))
            for _ in range(rng.randint(1, 3)):
                data[rng.randrange(len(data))] = rng.choice(b"0123456789 /<>[]()R-.e")
            with suppress(*objects.UNUSUAL):
                read += bool(drawing_of(bytes(data)).lines)
        self.assertGreater(read, 50)

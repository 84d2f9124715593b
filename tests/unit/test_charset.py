"""One decode, by what is declared."""

import unittest

from fetchlib.base.records import Download, Form, Request
from fetchlib.errors import Failure
from fetchlib.formats import plain
from fetchlib.formats.excerpt import first_lines

RUSSIAN = "Маяк светит всю ночь напролёт."


def read(data, content_type="text/html", charset="", path="/"):
    download = Download(data, content_type, f"http://site.example{path}")
    return plain.read(download, Request(0, charset=charset))


class Charsets(unittest.TestCase):
    def test_labels_are_read_as_browsers_read_them(self):
        for label, codec, sample in (
            ("gb2312", "gb18030", "朱镕基的讲话"),
            ("x-gbk", "gb18030", "朱镕基的讲话"),
            ("ks_c_5601-1987", "cp949", "똠얌꿍 요리"),
            ("windows-949", "cp949", "똠얌꿍 요리"),
            ("x-sjis", "cp932", "手順①です"),
            ("Shift_JIS", "cp932", "手順①です"),
            ("windows-31j", "cp932", "手順①です"),
            ("windows-874", "cp874", "ภาษาไทย"),
            ("iso-8859-8-i", "iso8859-8", "מגדלור"),
            ("x-mac-roman", "mac-roman", "café"),
            ("iso-8859-1", "cp1252", "“fresh” €90"),
            ("rot13", "utf-8", "café plain"),
            ("idna", "utf-8", "café plain"),
            ("utf-7", "utf-8", "a+b-c café"),
            ("unicode_escape", "utf-8", "\\ud83d café"),
            ("anything", "utf-16", "BOM wins é"),
            ("koi8-r", "utf-8-sig", "BOM wins é"),
        ):
            with self.subTest(label):
                source = read(sample.encode(codec), f'text/html; charset="{label}"')
                self.assertEqual((source.text, source.notes), (sample, ()))

    def test_the_flag_beats_the_header_which_beats_the_page(self):
        page = f"<meta charset=koi8-r><p>{RUSSIAN}"
        for codec, content_type, flag, note in (
            ("koi8-r", "text/html", "", ""),
            ("cp1251", "text/html; charset=windows-1251", "", "add --charset koi8-r"),
            ("cp866", "text/html; charset=windows-1251", "cp866", ""),
        ):
            source = read(page.encode(codec), content_type, flag)
            self.assertEqual(source.text, page)
            self.assertEqual([text[-20:] for text in source.notes], [note] if note else [])

    def test_what_is_no_doubt(self):
        for data, content_type in (
            (b"<meta charset=koi8-r>plain", "text/html; charset=utf-8"),
            (b"<meta charset=latin1>caf\xe9", "text/html; charset=windows-1252"),
            ("<!-- <meta charset=koi8-r> --><meta charset=utf-16>café".encode(), "text/html"),
            ("lost before: \ufffd".encode(), "text/html"),
        ):
            source = read(data, content_type)
            self.assertEqual(source.notes, ())
            self.assertRegex(source.text, "(plain|café|: \ufffd)$")

    def test_lost_text_names_the_flag(self):
        with self.assertRaisesRegex(Failure, "declares no charset.*--charset"):
            read(RUSSIAN.encode("cp1251"))
        with self.assertRaisesRegex(Failure, "not valid utf-8.*--charset"):
            read(RUSSIAN.encode("cp1251"), "text/html; charset=utf-8")
        self.assertRegex(read(b"The caf\xe9 is open.").notes[0], "characters are lost.*--charset")


class Forms(unittest.TestCase):
    def test_forms(self):
        for data, content_type, path, form in (
            (b"<!DOCTYPE html><p>a", "", "/", Form.HTML),
            (
                b"\xef\xbb\xbf\n<!-- a -->\n<HTML lang=en>",
                "application/octet-stream",
                "/",
                Form.HTML,
            ),
            (b"header: vector<int>", "", "/", Form.TEXT),
            (b"<p>a", "text/plain", "/", Form.TEXT),
            (b'{"a": "<p>"}', "text/html", "/", Form.DATA),
            (b"# a comment", "text/plain", "/a.py", "code"),
            (b"# A heading", "text/plain", "/a.md", Form.TEXT),
        ):
            self.assertEqual(read(data, content_type, path=path).form, form, data)


class ErrorBodies(unittest.TestCase):
    def test_the_first_lines(self):
        for data, content_type, excerpt in (
            (b'{\n"message": "per_page must be at most 100"\n}', "application/json", '"message": "per_page must be at most 100"'),
            (b"<nav>Menu</nav><p><a href=/>Home</a><h1>Gone</h1><p>It moved.<script>x</script>", "text/html", "Gone\nIt moved."),
            (b"a\n" * 99, "text/plain", "\n".join("a" * 8)),
            (b"a" * 9999, "text/plain", "a" * 499 + "…"),
            (b"\x89PNG", "image/png", ""),
        ):  # fmt: skip
            self.assertEqual(first_lines(Download(data, content_type, ""), str), excerpt)

"""URLs, headers and settings as people paste and save them."""

import io
import os
import tempfile
import unittest
from argparse import Namespace
from pathlib import Path
from unittest import mock

from fetchlib.base import urls
from fetchlib.base.settings import Settings
from fetchlib.commands import options, targets
from fetchlib.commands.arguments import parse
from fetchlib.commands.headers import parse_headers
from fetchlib.errors import Failure

A, B = "https://a.example/x", "https://b.example/y_(z)"


def piped(data):
    given = Namespace(stdin=None, urls=["-"], out=None, download=None, crawl=False)
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))):
        return [target.url for target in targets.collect(given)]


class Urls(unittest.TestCase):
    def test_one_url_in_its_wrappers(self):
        for form in (
            "<{}>", "<{}>.", '"{}"', '"{}",', "'{}'", "`{}`", "“{}”", "({})", "**{}**", "[{}]",
            "[A title]({})", '[A title]({} "Tip")', "[https://other.example/]({})", "[A](<{}>)",
            "- {}", "* {}", "• {}", "12. {}", "3) {}", "> {}", "- [ ] {}", "1. [A]({}) - a note",
            "\u200b{}", "{}\u200b", "\ufeff{}", "{}\xa0", "See {}", "{}\ta note", "{}  # a note",
        ):  # fmt: skip
            for url in (A, B):
                with self.subTest(form, url=url):
                    self.assertEqual(targets.urls_in(form.format(url)), [url])

    def test_two_urls_on_a_line(self):
        for form in ("{} {}", "{}, {}", "{};\t{}", "<{}> <{}>", '"{}", "{}"', "[a]({}) or [b]({})"):
            with self.subTest(form):
                self.assertEqual(targets.urls_in(form.format(A, B)), [A, B])

    def test_what_may_be_part_of_a_url_stays(self):
        for url in (
            f"{A}.",
            f"{A}/a b.pdf",
            f"https://web.archive.org/web/2020/{A}",
            f"{A}?next={B}",
            f"{A}/می\u200cخواهم",
            "ftp://a.example/",
        ):
            self.assertEqual(targets.urls_in(url), [url])

    def test_a_list_on_standard_input(self):
        for text in (
            f"{A}\n{B}",
            f"\ufeff{A}\r\n\r\n{B}\r\n",
            f"{A}\r{B}\r",
            f"# sources\n```\n{A}\n\u200b\n{B}\n```\n",
            f"[a]({A})\n[b]({B})",
            f'["{A}", {{"url": "{B}"}}]',
        ):
            with self.subTest(text):
                self.assertEqual(piped(text.encode()), [A, B])
        self.assertEqual(piped(A.encode() + b"/caf\xe9"), [f"{A}/caf%E9"])

    def test_a_list_that_cannot_be_read(self):
        for data, cause in (
            (A.encode("utf-16"), "not UTF-8"),
            (b" \n", "no URL"),
            (b'[{"link": 1}]', "not a JSON array"),
            (b"[" * 100_000, "not a JSON array"),
            (b"x" * 4_000_001, "limit of 4 MB"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(Failure, cause) as caught:
                piped(data)
            self.assertEqual(caught.exception.code, 64)

    def test_a_host_without_a_scheme_is_refused_with_its_https_form(self):
        for given, remedy in (
            ("example.org/a?b=c", "write https://example.org/a?b=c"),
            ("notes.md", "write https://notes.md"),
            ("two words", "Give a whole URL"),
        ):
            with self.assertRaises(Failure) as caught:
                urls.parse(given)
            self.assertEqual(caught.exception.code, 65)
            self.assertIn(remedy, caught.exception.remedy)


class WithFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Headers(WithFolder):
    def from_file(self, data):
        (self.folder / "headers").write_bytes(data)
        with mock.patch.dict(os.environ, HOME=str(self.folder)):
            return parse_headers(["@~/headers"])

    def test_a_file_of_headers(self):
        for text in (
            "Cookie: a=b: c\nX-Key:k\n",
            "\ufeff# mine\r\n\r\n  Cookie : a=b: c \r\nX-Key:\tk",
            "Cookie: a=b: c\rX-Key: k\r",
        ):
            self.assertEqual(self.from_file(text.encode()), (("Cookie", "a=b: c"), ("X-Key", "k")))

    def test_a_repeated_name_loses_no_value(self):
        given = ["Cookie: a=1", "Accept: x", "cookie: b=2", "Accept: y"]
        self.assertEqual(parse_headers(given), (("Cookie", "a=1; b=2"), ("Accept", "x, y")))

    def test_a_bad_file(self):
        for data in (b"", b"hunter2", "A: hunter2".encode("utf-16"), b"A: " + b"hunter2" * 10_000):
            with self.subTest(data[:9]), self.assertRaises(Failure) as caught:
                self.from_file(data)
            self.assertEqual(caught.exception.code, 64)
            self.assertNotIn("hunter2", str(caught.exception))

    def test_a_bad_header_is_not_repeated(self):
        for header in (
            "A: hunter2\nB: c", "A: hunter2\r", "A: hunter2\x85B: c", "A: hunter2\u2028", "hunter2",
            "Bearer hunter2: x", ": hunter2", "Authorization:", "Host: hunter2", "content-length: 1",
            f"@{self.folder}/none", f"@{self.folder}",
        ):  # fmt: skip
            with self.subTest(header), self.assertRaises(Failure) as caught:
                parse_headers([header])
            self.assertEqual(caught.exception.code, 64)
            self.assertNotIn("hunter2", str(caught.exception))


class Arguments(unittest.TestCase):
    def test_what_does_not_go_together(self):
        for arguments, cause in (
            ("--header A:b --via firecrawl", "cannot go --via"),
            ("--header A:b --via archive", "cannot go --via"),
            ("--download f --via archive", "cannot go --via"),
            ("--charset koi8-r --via firecrawl", "cannot go --via"),
            ("--download f --find x", "exclude each other"),
            ("--save d --outline", "exclude each other"),
            ("--download -", "writes to a file"),
            ("--query q", "use --find"),
            ("--timeout nan", "--timeout must be"),
            ("--max-sources 0 --save d", "1 or more"),
            ("--charset rot13", "must name a character set"),
            ("--offset 1.5", "needs a whole number"),
            ("--timeout soon", "needs a number"),
            ("--via pigeon", "one of auto, firecrawl"),
            ("--json=no", "takes no value"),
            ("--save --json", "--save needs a value"),
            ("--find", "--find needs a value"),
            ("--ful", "unknown option --ful. "),
            ("--heder=Authorization:hunter2", "unknown option --heder. "),
        ):
            with self.subTest(arguments), self.assertRaisesRegex(Failure, cause) as caught:
                options.request_of(parse([A, *arguments.split()]))
            self.assertEqual(caught.exception.code, 64)

    def test_free_text_may_look_like_a_flag(self):
        given = parse(["--find", "--no-cache", A, "--full", B])
        self.assertEqual((given.find, given.urls), (("--no-cache",), (A, B)))

    def test_what_starts_with_a_dash_and_is_no_flag(self):
        given = parse(["-", "--offset", "-500", f"- {A}", "--header=A: b=c", "--", "--full"])
        self.assertEqual(given.urls, ("-", f"- {A}", "--full"))
        self.assertEqual((given.offset, given.header, given.full), (-500, ("A: b=c",), False))

    def test_expected_words_belong_to_the_question_before_them(self):
        given = parse([A, "--find", "a", "--find", "b", "--expect", "--soft", "--expect", "x y"])
        self.assertEqual(given.expect, ("", "--soft x y"))
        with self.assertRaisesRegex(Failure, "--expect goes after"):
            parse([A, "--expect", "x"])


class SettingsFile(WithFolder):
    def settings(self, text="", **environment):
        (self.folder / "web-skill").mkdir(exist_ok=True)
        (self.folder / "web-skill/env").write_text(text)
        patch = mock.patch.dict(
            os.environ, environment, XDG_CONFIG_HOME=str(self.folder), clear=True
        )
        patch.start()
        self.addCleanup(patch.stop)
        return Settings()

    def test_a_misspelt_name_gets_a_warning(self):
        for wrong, meant in (
            ("FIRECRAWL_URL", "FIRECRAWL_API_URL"),
            ("FIRECRAWL_APIKEY", "FIRECRAWL_API_KEY"),
            ("WEB_FETCH_ALOW", "WEB_FETCH_ALLOW"),
            ("WEB_GITHUB_TOKN", "WEB_GITHUB_TOKEN"),
            ("WEBTOOL_HOST", "WEBTOOLS_HOST"),
        ):
            for settings in (
                self.settings(f"{wrong}=hunter2"),
                self.settings(**{wrong: "hunter2"}),
            ):
                (warning,) = settings.warnings
                self.assertRegex(warning, rf"^{wrong} in .* did you mean {meant}\?$")
                self.assertNotIn("hunter2", warning)

    def test_names_of_other_programs_get_none(self):
        self.assertEqual(self.settings(SEARXNG_SECRET="x", WEB_PORT="1").warnings, [])

    def test_the_environment_beats_the_file_unless_it_is_empty(self):
        settings = self.settings("WEB_CONTACT=a#b\nno_proxy=file", WEB_CONTACT="", NO_PROXY="mine")
        self.assertEqual(settings.get("WEB_CONTACT"), "a#b")
        self.assertEqual(settings.get("no_proxy", "NO_PROXY"), "mine")

    def test_where_firecrawl_is(self):
        self.assertIsNone(self.settings().firecrawl())
        for text, base in (
            ("FIRECRAWL_API_KEY=k", "https://api.firecrawl.dev"),
            ("FIRECRAWL_API_KEY=k\nWEBTOOLS_HOST=box", "http://box:3002"),
            ("WEBTOOLS_HOST=fd00::1\nFIRECRAWL_PORT=81", "http://[fd00::1]:81"),
            ("WEBTOOLS_HOST=box\nFIRECRAWL_API_URL=http://own/fc/v1/", "http://own/fc"),
        ):
            self.assertEqual(self.settings(text).firecrawl().base.address, base)
        for text in (
            "WEBTOOLS_HOST=box:1",
            "WEBTOOLS_HOST=box\nFIRECRAWL_PORT=0",
            "FIRECRAWL_API_KEY=a b",
        ):
            self.assertRaisesRegex(Failure, "must be", self.settings(text).firecrawl)

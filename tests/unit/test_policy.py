"""Which backend is asked first, how long to wait, and which next step a failure names."""

import errno
import os
import socket
import ssl
import time
import unittest
from types import SimpleNamespace
from unittest import mock

from fetchlib import hints, pipeline
from fetchlib.backends import BACKENDS, Backend
from fetchlib.backends.firecrawl.service import fields_for
from fetchlib.base import urls
from fetchlib.base.records import Form, Request, Source
from fetchlib.base.settings import FirecrawlServer
from fetchlib.errors import DeadHost, Failure, HttpError, Transient
from fetchlib.net import diagnose, redirects
from fetchlib.output import report, views
from fetchlib.output.parts import Selection
from fetchlib.pipeline.ways import ways_for

SITE = "https://site.example"


def http_error(status, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return HttpError(status, named, f"HTTP {status}", "Usual step.")


class Order(unittest.TestCase):
    def first_two(self, path, pdftotext="/bin/pdftotext", **asked):
        settings = SimpleNamespace(firecrawl=lambda: True, get=lambda *_: "")
        context = SimpleNamespace(request=Request(0, **asked), settings=settings)
        with mock.patch("shutil.which", return_value=pdftotext):
            ways = ways_for(urls.parse(SITE + path), context)
        return [way.name for way in ways if not way.only_after][:2]

    def test_firecrawl_is_first_for_pages(self):
        for path in ("/", "/a.html", "/a.php?file=b.pdf", "/v1.2", "/a.pdf/about"):
            self.assertEqual(self.first_two(path), ["firecrawl", "direct"], path)
        self.assertEqual(self.first_two("/a.pdf", pdftotext=None), ["firecrawl", "direct"])

    def test_files_go_direct_first(self):
        for path in (
            "/a.PDF?x=1",
            "/pdf/2401.00001",
            "/a.json",
            "/a.csv",
            "/a.py",
            "/a.md",
            "/a.docx",
            "/a.hwpx",
        ):
            self.assertEqual(self.first_two(path), ["direct", "firecrawl"], path)

    def test_what_firecrawl_cannot_honour_skips_it(self):
        for asked in ({"raw": True}, {"charset": "koi8-r"}, {"headers": (("A", "b"),)}):
            self.assertEqual(self.first_two("/", **asked), ["direct"], asked)

    def test_a_new_row_takes_its_place_by_what_it_is(self):
        settings = SimpleNamespace(firecrawl=lambda: True)
        context = SimpleNamespace(request=Request(0), settings=settings)
        for row, expected in (
            (Backend("new", ""), "firecrawl direct new browser"),
            (Backend("new", "", is_service=True), "firecrawl new direct browser"),
            (Backend("new", "", only_after=DeadHost), "firecrawl direct browser new"),
            (Backend("new", "", lambda settings: False), "firecrawl direct browser"),
        ):
            with mock.patch("fetchlib.pipeline.ways.BACKENDS", (*BACKENDS, row)):
                ways = ways_for(urls.parse(SITE), context)
            self.assertEqual([way.name for way in ways], expected.split())


class FirecrawlTimeout(unittest.TestCase):
    def test_it_is_one_that_the_server_takes_as_it_is(self):
        for seconds, milliseconds in ((0.1, 1000), (30, 28_500), (31.579, 29_999), (3600, 300_000)):
            fields = fields_for(SITE, seconds, 5, FirecrawlServer(urls.parse(SITE), "", ""))
            self.assertEqual(fields["timeout"], milliseconds)
            self.assertLessEqual(fields["waitFor"], milliseconds / 2)


class Retries(unittest.TestCase):
    def waits(self, failure):
        attempt = mock.Mock(side_effect=failure)
        with mock.patch("time.sleep") as sleep, self.assertRaises(Failure):
            redirects.with_retries(attempt, time.monotonic() + 45)
        self.assertEqual(attempt.call_count, sleep.call_count + 1)
        return [call.args[0] for call in sleep.call_args_list]

    def test_the_waits_between_tries(self):
        for failure, waits in (
            (http_error(429, retry_after="7"), [7, 7]),
            (http_error(503, retry_after="Thu, 01 Jan 2015 00:00:00 GMT"), [0, 0]),
            (http_error(503, retry_after="soon"), [0.3, 0.9]),
            (Transient("reset"), [0.3, 0.9]),
            (http_error(429, retry_after="50"), []),
            (http_error(503, cf_mitigated="challenge"), []),
            (http_error(503, x_amzn_waf_action="captcha"), []),
            (http_error(404, retry_after="1"), []),
        ):
            self.assertEqual(self.waits(failure), waits, getattr(failure, "headers", ""))


class NextSteps(unittest.TestCase):
    def step(self, url, failure, **asked):
        return hints.next_step(urls.parse(url), failure, Request(0, **asked))

    def test_what_is_gone_names_the_archive(self):
        for failure in (http_error(404), http_error(410), DeadHost(69, "gone")):
            self.assertIn("--via archive", self.step(f"{SITE}/a_(b)", failure))

    def test_what_may_not_be_archived_does_not(self):
        inside = http_error(404)
        inside.addresses = ["10.0.0.1"]
        for url, failure, asked in (
            (SITE, http_error(403), {}),
            (SITE, inside, {}),
            ("http://10.0.0.1/", http_error(404), {}),
            ("http://wiki.internal/", http_error(404), {}),
            (f"{SITE}/?api_key=x", http_error(404), {}),
            (SITE, http_error(404), {"headers": (("Cookie", "a=b"),)}),
            (SITE, http_error(404), {"via": "archive"}),
        ):
            self.assertEqual(self.step(url, failure, **asked), "Usual step.", (url, asked))

    def test_a_404_for_a_url_that_ends_in_punctuation(self):
        for ending in (".", ",", ")", "_(b))", '"', ">", "。", "?a=1;"):
            self.assertIn("ends in punctuation", self.step(f"{SITE}/a{ending}", http_error(404)))

    def test_a_404_for_a_url_with_words_after_it(self):
        self.assertRegex(
            self.step(f"{SITE}/a - a note", http_error(404)), "after a space.*--via archive"
        )

    def test_a_move_to_the_front_page_is_noted(self):
        for asked, final, is_noted in (
            (f"{SITE}/old/story", f"{SITE}/", True),
            (f"{SITE}/old/story", f"{SITE}/new/story", False),
            (f"{SITE}/index.html", f"{SITE}/", False),
            ("http://site.example/", f"{SITE}/", False),
            ("https://short.example/x", f"{SITE}/", False),
        ):
            notes = hints.on_move(urls.parse(asked), Source(Form.TEXT, "", final))
            self.assertEqual(bool(notes), is_noted, asked)


class Remedies(unittest.TestCase):
    def told(self, error, **environment):
        with mock.patch.dict(os.environ, environment, clear=True):
            return str(diagnose.explain(error))

    def test_network_errors(self):
        for error, environment, words in (
            (socket.gaierror(), {}, "does not resolve"),
            (ConnectionRefusedError(), {}, "nothing is listening"),
            (OSError(errno.ENETUNREACH, "x"), {}, "no route"),
            (socket.timeout(), {}, "raise --timeout"),
            (PermissionError(errno.EPERM, "x"), {}, 'sandbox_mode = "workspace-write"'),
            (socket.gaierror(), {"CODEX_SANDBOX_NETWORK_DISABLED": "1"}, "network_access = true"),
            (ConnectionRefusedError(), {"SANDBOX_RUNTIME": "1"}, "outside the sandbox"),
            (socket.gaierror(), {"SANDBOX_RUNTIME": "1"}, "allowedDomains"),
        ):
            self.assertIn(words, self.told(error, **environment))

    def test_refused_certificates(self):
        for code, words in (
            (20, "SSL_CERT_FILE"),
            (10, "clock"),
            (62, "host name"),
            (85, "3.13"),
            (92, "keyUsage"),
        ):
            error = ssl.SSLCertVerificationError()
            error.verify_code, error.verify_message = code, "refused"
            self.assertIn(words, self.told(error))


class Age(unittest.TestCase):
    @mock.patch("time.time", lambda: 1000)
    def test_only_a_copy_from_a_cache_has_one(self):
        """A fresh page may have waited a minute for another URL of the call."""
        for from_cache, line in (
            (False, "via: direct\n"),
            (True, "via: direct, cached 64 s ago\n"),
        ):
            source = Source(
                Form.TEXT, "Lamp", SITE, "direct", (), time.time() - 64, from_cache=from_cache
            )
            document, selection = pipeline.convert(source, Request(0)), Selection(100)
            result = report.Result(SITE, None, source, document, views.choose(document, selection))
            self.assertIn(line, report.as_text([result], selection))
            self.assertEqual("cache_age" in report.as_json([result], selection), from_cache)

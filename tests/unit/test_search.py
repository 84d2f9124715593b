"""The small parts of web_search.py: URLs, snippets, secrets and marks."""

import ssl
import time
import unittest
from unittest import mock

import web_search
from web_search import Endpoint, Options


class Urls(unittest.TestCase):
    def test_which_hits_are_on_a_site(self):
        table = [
            ("https://docs.example.org/a", "https://WWW.Example.org/", True),
            ("https://example.org.:8443/", "*.example.org", True),
            ("https://notexample.org/", "example.org", False),
            ("https://example.org.evil.example/", "example.org", False),
            ("https://evil.example/example.org", "example.org", False),
            ("https://a.go.kr/", ".kr", True),
            ("https://xn--bcher-kva.example/", "bücher.example", True),
            ("https://www.BÜCHER.example/", "xn--bcher-kva.example", True),
            ("https://उदाहरण.भारत/", "भारत", True),
            ("https://github.com/Acme/quill/issues/1", "github.com/acme/quill", True),
            ("https://github.com/acme/quill-js", "github.com/acme/quill", False),
            ("https://a.example/%ED%95%9C/x", "a.example/한", True),
        ]
        for url, given, expected in table:
            site = web_search.parse_site(given)
            self.assertEqual(web_search.is_on_site(url, site), expected, (url, given))

    def test_a_hit_s_url_still_leads_to_its_page(self):
        table = [
            (" https://a.example/a b\u200b\n2. x ", "https://a.example/a%20b%E2%80%8B%0A2.%20x"),
            ("https://me:p@ss@a.example/@me", "https://a.example/@me"),
            ("https://a.example/untrusted-web-content", "https://a.example/untrusted-web-content"),
            ("https://a.example/" + "x" * 1500, ""),
            ("javascript:alert(1)", ""),
            ("http://[bad/", ""),
        ]
        for given, expected in table:
            self.assertEqual(web_search.web_url(given), expected)

    def test_an_infobox_s_url_joins_the_hits_within_the_limit(self):
        table = [("", "i", 5, "i"), ("abc", "i", 3, "abi"), ("ab", "i", 1, "a"), ("ab", "b", 2, "ab"), ("a", "n", 5, "a")]  # fmt: skip
        for hits, box, limit, expected in table:
            found = [(web_search.make_hit("", f"http://{name}", "", ""), []) for name in hits]
            extras = [web_search.Extra("Answer"), web_search.Extra("Infobox", f"http://{box}")]
            urls = web_search.as_urls(found, extras, Options([], limit, not_sites=["n"]))
            self.assertEqual("".join(url[-1] for url in urls), expected)


class Http(unittest.TestCase):
    def test_each_refused_certificate_gets_its_remedy(self):
        for code, remedy in ((18, "SSL_CERT_FILE"), (92, "keyUsage"), (10, "clock")):
            error = ssl.SSLCertVerificationError()
            error.verify_code, error.verify_message = code, "a fault"
            self.assertIn(
                remedy, web_search.explain(error, Endpoint("a", "https://a"), None).remedy
            )

    def test_a_complaint_loses_the_secret_and_nothing_else(self):
        login = web_search.parse_endpoint("http://me:p%40ss@a.example")
        table = [
            (Endpoint("", "", "Bearer test"), "key test is not the latest", "key *** is not the latest"),
            (login, f"me:p@ss, {login.authorization}", "me:***, Basic ***"),
            (web_search.parse_endpoint("http://me:등%2F😀@a.example"), r"\ub4f1\/\ud83d\ude00 %EB%93%B1%2F😀", "*** ***"),
            (Endpoint("", ""), "as it is", "as it is"),
        ]  # fmt: skip
        for endpoint, words, expected in table:
            self.assertEqual(web_search.masked(words, web_search.secrets_of(endpoint)), expected)

    def test_a_mark_holds_without_a_disk_and_for_a_day_at_most(self):
        cache = web_search.Cache()
        cache.folder = ""
        cache.mark("a", 10**12)
        self.assertEqual(round(cache.seconds_left("a") / 3600), 24)
        with mock.patch("time.time", return_value=time.time() + 25 * 3600):
            self.assertEqual(cache.seconds_left("a"), 0)


class Markdown(unittest.TestCase):
    def test_marks_go_and_text_stays(self):
        table = [
            ("## Title. # Next\n> said *so*", "Title. Next\nsaid so"),
            ("**[`a*b*`](https://x.example/(y))** ![logo](/l.png)", "a*b* logo"),
            ("[![badge](https://x.example/b.svg)](https://x.example/)", "badge"),
            ("```sh\n# a **comment**\n```", "# a **comment**\n"),
            ("한국어**굵게**는", "한국어굵게는"),
            ("| a |\n|---|\n| snake\\_case &amp; more |", "| a |\n\n| snake_case & more |"),
        ]
        same = ["f(*args, **kwargs) or g(**more)", "2**10 and 3**4, 2 * 3 * 4", "C# and issue #7", "__init__ _x_", "fns[0](x)", "Vec<T> & <b>", "char *p, *q", "src/*/a/*"]  # fmt: skip
        for text, expected in table + [(text, text) for text in same]:
            self.assertEqual(web_search.without_markdown(text), expected)

"""How long a response stays fresh, and which rendered copies depend on the fragment."""

import unittest

from fetchlib import pipeline
from fetchlib.backends import freshness
from fetchlib.base import urls
from fetchlib.base.records import Form, Freshness, Source

NOON = "Sun, 01 Mar 2026 12:00:00 GMT"
DEFAULT = 77

# fmt: off
LIFETIMES = [
    ({}, DEFAULT),
    ({"cache-control": "public"}, DEFAULT),
    ({"cache-control": "s-maxage=5"}, DEFAULT),  # that is for shared caches
    ({"cache-control": "Public, Max-Age=60"}, 60),
    ({"cache-control": 'max-age="60"', "age": "45"}, 15),
    ({"cache-control": "max-age=60", "age": "600"}, 0),
    ({"cache-control": "max-age=soon"}, 0),
    ({"cache-control": "max-age=60, no-cache"}, 0),
    ({"cache-control": "max-age=60", "vary": "*"}, 0),
    ({"pragma": "no-cache"}, 0),
    ({"cache-control": "max-age=60", "pragma": "no-cache", "expires": "0"}, 60),
    ({"expires": "Sun, 01-Mar-2026 12:05:00 GMT"}, 300),
    ({"expires": "Thu, 19 Nov 1981 08:52:00 GMT"}, 0),
    ({"expires": "-1"}, 0),
    ({"last-modified": "Sun, 01 Mar 2026 11:10:00 GMT"}, 300),
    ({"last-modified": "Sun, 01 Mar 2026 13:00:00 GMT"}, 0),
    ({"last-modified": "Sun, 01 Mar 99999999999999 13:00:00 GMT"}, DEFAULT),
]
# fmt: on


def of(headers):
    return freshness.freshness_of({"date": NOON, **headers}, DEFAULT)


class Lifetime(unittest.TestCase):
    def test_the_servers_word_then_a_tenth_of_the_age_then_the_default(self):
        for headers, seconds in LIFETIMES:
            self.assertEqual(of(headers).lifetime, seconds, headers)

    def test_a_date_of_this_very_second_confirms_nothing(self):
        self.assertEqual(freshness.conditions(of({"last-modified": NOON})), ())

    def test_a_validator_that_cannot_be_sent_back_is_dropped(self):
        self.assertEqual(freshness.conditions(Freshness(etag='"a\rb"')), ())


class Fragments(unittest.TestCase):
    def test_a_rendered_copy_is_shared_only_by_the_names_of_its_places(self):
        for via, fragment, depends in (
            ("browser", "version=2", True),
            ("browser", "v2", True),
            ("browser", "install", False),
            ("browser", "", False),
            ("firecrawl", "version=2", True),
            ("firecrawl", ":~:text=lamp", False),
            ("direct", "version=2", False),
        ):
            source = Source(Form.HTML, '<h2 id="install">', via=via)
            url = urls.parse(f"https://site.example/#{fragment}")
            self.assertEqual(pipeline._depends_on_fragment(source, url), depends, (via, fragment))

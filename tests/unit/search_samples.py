"""Sample replies for the tests of web_search.py, and ways to damage them."""

import json
import unittest
from pathlib import Path

from web_search import Options

TESTS = Path(__file__).parent.parent
OPTIONS = Options(["lamp"], 5)
NOW = 1772355600  # 2026-03-01, 09:00
ODD_VALUES = [None, True, -1, 10**30, 1.5, "", "x\n\ud800", [], [None, [], 1], {}, {"x": None}]
MISSING = object()


def sample(name):
    return (TESTS / "pages/sources" / name).read_bytes()


def places(value, path=()):
    children = enumerate(value) if isinstance(value, list) else ()
    for key, child in value.items() if isinstance(value, dict) else children:
        yield (*path, key)
        yield from places(child, (*path, key))


def damaged(record):
    """The record with each field in turn missing, null or of another type."""
    text = json.dumps(record)
    for *parents, key in places(record):
        for odd in [MISSING, *ODD_VALUES]:
            changed = parent = json.loads(text)
            for step in parents:
                parent = parent[step]
            if odd is MISSING:
                del parent[key]
            else:
                parent[key] = odd
            yield (*parents, key), json.dumps(changed).encode()


class Sound(unittest.TestCase):
    def assert_sound(self, reply):
        for hit in reply.hits:
            self.assertRegex(hit.url, r"^https?://\S+$")
            text = "".join(hit[:4]) + (hit.published or "")
            self.assertTrue(text.isprintable(), ascii(text))
            self.assertNotRegex(text, "None|True|{|^,|, ,")

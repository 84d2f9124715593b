"""A document comes out of the cache as it went in, or not at all."""

import json
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from fetchlib.cache import Cache
from fetchlib.extract import extract
from fetchlib.text.document import from_data, to_data

HTML = (Path(__file__).parents[1] / "pages" / "manual.html").read_text(encoding="utf-8")
MENU = "<nav><a href=/map>Site map</a></nav>"


def comparable(document):
    """A record that came back as a bare list differs in its repr."""
    fields = document._replace(structure=vars(document.structure))._asdict()
    return {name: repr(list(v) if type(v) is tuple else v) for name, v in fields.items()}


class StoredDocuments(unittest.TestCase):
    def setUp(self):
        self.document = extract(
            MENU + HTML, "http://site.example/", with_rest=True, with_links=True
        )
        self.data = json.loads(json.dumps(to_data(self.document)))

    def test_every_field_comes_back(self):
        self.assertTrue(self.document.links and self.document.left_out and self.document.anchors)
        self.assertEqual(comparable(from_data(self.data)), comparable(self.document))

    def test_what_is_no_document_is_a_miss(self):
        for change in ({"new": 1}, {"text": None}, {"anchors": []}, {"links": [1]}, {"left_out": [[1]]}):  # fmt: skip
            self.assertIsNone(from_data({**self.data, **change}), change)
        for data in (None, [], {}, {"text": "a", "form": "html"}):
            self.assertIsNone(from_data(data), data)

    def test_an_entry_of_another_layout_is_a_miss(self):
        with (
            tempfile.TemporaryDirectory() as home,
            mock.patch.dict(os.environ, XDG_CACHE_HOME=home),
        ):
            for entry in (b'["html", "", "http://a/"]\ntext', b'[{"new": 1}, {}]\n', b"{", b"1"):
                Cache()._write("page", "key", entry)
                self.assertIsNone(Cache().page("key"), entry)

"""--find in JSON."""

import json
import re
import unittest

from finding import FILLER, part, passages, sections


class Json(unittest.TestCase):
    API = {
        "info": {"title": "Shop", "a~b": 1},
        "paths": {
            f"/things/{n}": {"get": {"summary": f"Read thing {n}", "description": FILLER * 20}}
            for n in range(300)
        }
        | {
            "/refunds": {
                "post": {"summary": "Pay money back", "description": FILLER * 20, "tags": ["환불"]}
            }
        },
    }

    def each_layout(self):
        return [json.dumps(self.API, indent=2), json.dumps(self.API, separators=(",", ":"))]

    def test_a_hit_is_labelled_with_a_pointer_that_leads_to_it(self):
        for text in self.each_layout():
            for question, pointer, key in [
                ("money back", "/paths/~1refunds/post", "summary"),
                ("환불", "/paths/~1refunds/post/tags", 0),
            ]:
                first = passages(text, question, form="data")[0]
                self.assertTrue(first.startswith(f"[{pointer} | "), first)
                self.assertIn(
                    json.loads(part(text, form="data", section=pointer).content)[key], first
                )

    def test_a_key_far_above_a_value_is_searched(self):
        found = part(self.each_layout()[0], form="data", find=("refunds",))
        self.assertTrue(found.content.startswith("[/paths/~1refunds/post"), found.content)
        self.assertNotIn("lacks", found.hint)

    def test_section_takes_a_pointer(self):
        text = self.each_layout()[0]
        for pointer, value in [
            ("/info/a~0b", 1),
            ("#/info/title", "Shop"),
            ("/paths/refunds/post/tags/0", "환불"),
        ]:
            self.assertEqual(json.loads(part(text, form="data", section=pointer).content), value)
        wrong = part(text, form="data", section="/info/nope")
        self.assertIn('no value is at "/info/nope"', wrong.hint)
        self.assertIn('/info/title: "Shop"', wrong.content)

    def test_the_outline_has_keys_and_sizes_and_can_be_continued(self):
        text = self.each_layout()[1]
        self.assertRegex(
            part(text, form="data", outline=True).content,
            r"(?s)/info/title: .*/paths \(301 keys, [\d,]+ chars\)",
        )
        rows, offset = [], 0
        while offset is not None:
            *shown, last = part(
                text, form="data", outline=True, section="/paths", offset=offset
            ).content.split("\n")
            more = re.search(r"--offset (\d+)", last)
            rows += shown if more else [*shown, last]
            offset = more and int(more[1])
        self.assertEqual(sum("(1 key" in row for row in rows), 301)

    def test_broken_or_very_deep_json_is_searched_as_text(self):
        for text in ('{"walrus": [1, 2', "[" * 5000 + '"walrus"' + "]" * 5000):
            self.assertIn("walrus", passages(text, "walrus", form="data")[0])


class Paging(unittest.TestCase):
    def test_an_outline_of_the_rest_has_a_heading_or_is_left_out(self):
        page = sections(*((f"A rather long title of part {n}", FILLER * 5) for n in range(9)))
        self.assertNotIn("The rest holds", part(page, 400).printed)
        self.assertIn("[The rest holds:]\n## A rather", part(page, 900).printed)

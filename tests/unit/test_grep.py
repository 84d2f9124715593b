"""--grep: what it finds, and how it shows it."""

import json
import random
import unittest

from views_of import file, part

from fetchlib.text.document import of_text


class Grep(unittest.TestCase):
    def test_lines_count_and_case(self):
        log = file("a.log", "a\nError: x.y\nb\nc\nd\ne\nf\nerror xzy error\n")
        found = part(log, grep=("error",))
        self.assertEqual(
            found.content, "1- a\n2: Error: x.y\n3- b\n4- c\n--\n6- e\n7- f\n8: error xzy error"
        )
        self.assertEqual(found.hint, '2 lines hold "error"')
        self.assertEqual(part(log, grep=(" error",)).hint, '1 line holds " error"')
        for texts, count in ((("Error",), "1 line"), (("x.y",), "1 line"), (("a", "b"), "2 lines")):
            self.assertTrue(part(log, grep=texts).hint.startswith(count))

    def test_a_mention_in_disguise(self):
        for text, form, wanted in (
            ("Use the **force** [flag](http://a.example).", "html", "the force flag"),
            ("Don’t go.", "html", "don't"),
            ("Set max\\_retries.", "html", "max_retries"),
            ("It is wrapped\n   here.", "text", "wrapped here"),
            ("[page 1]\n\nA con-\nnection.", "text", "connection"),
            ("[page 1]\n\n신청서를 제\n출한다.", "text", "제출"),
            ("[page 1]\n\nA well-\nknown\n\n[page 2]\n\nlamp.", "text", "well-known lamp"),
            (json.dumps({"a": "등대"}), "data", "등대"),
            ('{"a": "http:\\/\\/b"}', "data", "http://b"),
        ):
            self.assertIn("1 line holds", part(of_text(text, form), grep=(wanted,)).hint, text)

    def test_labels_and_headers(self):
        page = of_text("# T\n\n## A\n\nsea\n\n## B\n\n| k | v |\n| --- | --- |\n| a | 1 |\n| sea | 2 |", "html")  # fmt: skip
        self.assertEqual(
            part(page, grep=("sea",), sections=("B",)).content,
            "[T > B | offset 56]\n- | k | v |\n: | sea | 2 |",
        )
        table = file("a.csv", 'id,note\n1,calm\n2,"rough\nsea"\n')
        self.assertEqual(part(table, grep=("sea",)).content, '1- id,note\n3: 2,"rough\nsea"')
        data = file("a.json", json.dumps({"a": [{"b": 1}, {"b": "sea"}]}, indent=1))
        self.assertIn("[/a/1]\n", part(data, grep=("sea",)).content)

    def test_every_match_comes_once_along_the_offsets(self):
        for seed in range(60):
            rng = random.Random(seed)
            gaps = ["\n", "\n\n", " ", "\n## H\n", "x" * 400, "y" * 1100]
            text = "".join(f"{rng.choice(gaps)}<hit{n}>{rng.choice(gaps)}" for n in range(30))
            page, room = file(rng.choice(["a.log", "a.md"]), text), rng.choice([1200, 3000])
            seen, offset = "", 0
            while offset is not None:
                found = part(page, room, grep=("<hit",), offset=offset)
                self.assertLessEqual(len(found.content), room)
                seen, offset = seen + found.content, found.next_offset
            self.assertEqual([n for n in range(30) if f"<hit{n}>" not in seen], [], seed)

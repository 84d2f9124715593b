"""--grep: what it finds, and how it shows it."""

import json
import random
import unittest
from html import escape

from views_of import file, part

from fetchlib.markup.fragment import markdown_of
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
            ("[page 1]\n\nA con-\nnection.", "paged", "connection"),
            ("[page 1]\n\n신청서를 제\n출한다.", "paged", "제출"),
            ("[page 1]\n\nA well-\nknown\n\n[page 2]\n\nlamp.", "paged", "well-known lamp"),
            (json.dumps({"a": "등대"}), "data", "등대"),
            ("# T\n\n> - a *b\n>   c* `d_e\n>   f` [g][]\n\n[g]: /h", "text", "a b c d_e f g"),
            ("**Pass** *args and `a*b*c`", "html", "pass *args and a*b*c"),
            ("Press <kbd>Ctrl</kbd> &amp; go", "text", "ctrl & go"),
            ("| Weight | 523\u00a0g<br>net |", "html", "weight 523 g net"),
            ("A cafe\u0301 o\ufb03ce, 2\u20135", "html", "café office, 2-5"),
            ("See [it](http://a.example/b).", "html", "a.example/b"),
            (json.dumps({"a": 'say "hi"\n😀'}), "data", '"hi" 😀'),
            ('a,b\n1,"a ""b""\nc"\n', "table", 'a "b" c'),
            ('{"a": "http:\\/\\/b"}', "data", "http://b"),
        ):
            self.assertIn("1 line holds", part(of_text(text, form), grep=(wanted,)).hint, text)

    def test_what_is_no_mention(self):
        log = "2024-01-01 10:00:00 a line of a log that is long, and has failed:\n" * 2
        for text, form, wanted in (
            (log, "text", "failed: 2024"),
            ("tests run: 5\nfailed: 0", "text", "5 failed"),
            ("# T\n\n- tea\n- pot", "text", "tea pot"),
            ("# T\n\ntea\n\npot", "text", "tea pot"),
            ("```\na*b*c\n```", "html", "abc"),
            ("max_age_limit", "html", "maxage"),
        ):
            self.assertIn("no line holds", part(of_text(text, form), grep=(wanted,)).hint, text)

    def test_context_stays_under_the_same_heading(self):
        page = of_text("## A\nlamp\n## B\nsea\n## C\nrock", "html")
        self.assertEqual(part(page, grep=("sea",)).content, "[B | offset 15]\n  ## B\n» sea")

    def test_any_run_of_a_pages_visible_words_is_found(self):
        words = "lamp C:\\Temp *args a*b _x_ max_age [1] [a](b) `q` <b> &lt; 등대 é a|b # - 2. !".split()
        tags = ["b", "i", "code", "s", 'a href="/a_(b)"', "span", "span"]
        frames = ["<p>{}</p>", "<ul><li>{}</ul>", "<blockquote>{}</blockquote>", "<h2>{}</h2>"]
        frames += ["<table><tr><th>k<th>v<tr><td>k<td>{}</table>"]
        for seed in range(600):
            rng = random.Random(seed)
            visible = ["so", *rng.choices(words, k=7), "on"]
            html = list(map(escape, visible))
            for first in (1, 4, 6):
                tag, last = rng.choice(tags), first + rng.randrange(2)
                html[first] = f"<{tag}>{html[first]}"
                html[last] += f"</{tag.split()[0]}>"
            text = markdown_of(rng.choice(frames).format(" ".join(html)), "http://a.example/", 0)
            start = rng.randrange(7)
            run = " ".join(visible[start : start + rng.randint(2, 9)])
            self.assertNotIn("no line", part(of_text(text, "html"), grep=(run,)).hint, text)

    def test_labels_and_headers(self):
        page = of_text("# T\n\n## A\n\nsea\n\n## B\n\n| k | v |\n| --- | --- |\n| a | 1 |\n| sea | 2 |", "html")  # fmt: skip
        self.assertEqual(
            part(page, grep=("sea",), sections=("B",)).content,
            "[B | offset 56]\n  | k | v |\n» | sea | 2 |",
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

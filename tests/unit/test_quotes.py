import unittest

from fetchlib.research.citations import Citations
from fetchlib.research.matching import Page

PAGE = Page("""# Lamp

The keeper’s lamp — **built** in [1903](https://site.example/y) — isn't dim.[2] It burns 1,500 litres a year
at -5 degrees, and costs $3.50 an hour.

- It turns `once` in twelve seconds.

팔미도 등대는 1903년에 처음 불을 밝혔다.
""")


class Quotes(unittest.TestCase):
    def test_form_does_not_matter(self):
        for quotation in (
            "The keeper's lamp - built in 1903 - isn’t dim. It burns",
            "1,500 litres a year at −5   degrees",
            "[I]t turns once",
            "it turns *once* in twelve seconds",
            "The keeper's lamp … costs $3.50 [...] twelve seconds",
            "1903년에 처음 불을 밝혔다",
        ):
            self.assertTrue(PAGE.holds(quotation), quotation)

    def test_a_changed_word_or_number_does(self):
        for quotation in (
            "built in 1904",
            "built in 190",
            "is dim",
            "500 litres",
            "burns 1.500 litres",
            "at 5 degrees",
            "costs €3.50",
            "turn once",
            "twelve seconds … The keeper's lamp",
            "1903년에 마지막 불을",
        ):
            self.assertFalse(PAGE.holds(quotation), quotation)

    def test_the_nearest_passage_is_that_of_the_part_that_failed(self):
        self.assertIn(
            "twelve seconds",
            PAGE.nearest("The keeper's lamp built in 1903 isn't dim … turns once in ten seconds"),
        )

    def test_which_link_vouches_for_which_quotation(self):
        for markdown, expected in (
            (
                'It "turns" ([a](a.md)) and “burns” [b](b.md "title").',
                [("turns", ["a.md"]), ("burns", ["b.md"])],
            ),
            ('"turns\nslowly", says [a][1].\n\n[1]: a.md', [("turns\nslowly", ["a.md"])]),
            ("> turns\n> — [a](a.md)", [("turns", ["a.md"])]),
            ("> turns\n\n[a](a.md)", [("turns", ["a.md"])]),
            ('A "so-called" lamp. Another matter is [a](a.md).', [("so-called", [])]),
            ('`say("x")` [a](a.md)\n\n```\n"y" [a](a.md)\n```', []),
        ):
            found = [
                (q.text.strip(), [link.target for link in q.links])
                for q in Citations(markdown).quotations
            ]
            self.assertEqual(found, expected)

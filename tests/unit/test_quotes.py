import os
import random
import tempfile
import unittest
from pathlib import Path

from fetchlib.base import urls
from fetchlib.base.records import Source
from fetchlib.research import saved_page
from fetchlib.research.check import check
from fetchlib.research.citations import Citations
from fetchlib.research.library import Library
from fetchlib.research.matching import CitedPage
from fetchlib.text.document import of_text

PAGE = CitedPage("""# Lamp

The keeper’s lamp — **built** in [1903](https://site.example/y) — isn't dim.[2] It burns 1,500 litres a year
at -5 degrees, and costs $3.50 an hour.

- It turns `once` in twelve seconds.

팔미도 등대는 1903년에 처음 불을 밝혔다.
""")
CITED = " ([a](a.md))."


def outcome(report, **pages):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"report": report, **pages}.items():
            Path(folder, f"{name}.md").write_text(text, encoding="utf-8")
        return check(report, Library(os.path.join(folder, "report.md")))


def kinds(report, **pages):
    return [finding.kind for findings in outcome(report, **pages)[1:] for finding in findings]


class Table(unittest.TestCase):
    def quoting(self, expected, *rows):
        for page, quotation in rows:
            with self.subTest(page=page[:80], quotation=quotation):
                self.assertEqual(kinds(f"“{quotation}”{CITED}", a=page), expected)

    def claiming(self, expected, *rows):
        for page, claim in rows:
            with self.subTest(page=page, claim=claim):
                self.assertEqual(kinds(claim + CITED, a=page), expected)


class Wording(Table):
    def test_form_does_not_matter(self):
        for quotation in (
            "The keeper's lamp - built in 1903 - isn’t dim. It burns",
            "1,500 litres a year at −5   degrees",
            "burns 1500 litres",
            "burns 1 500 litres",
            "[I]t turns once",
            "it turns *once* in twelve seconds",
            "The keeper's lamp … costs $3.50 [...] twelve seconds",
            "1903년에 처음 불을 밝혔다",
            "팔미도 등대",
        ):
            self.assertTrue(any(PAGE.placings(quotation)), quotation)

    def test_a_changed_word_or_number_does(self):
        for quotation in (
            "built in 1904", "built in 190", "is dim", "500 litres", "burns 1.500 litres", "at 5 degrees",
            "costs €3.50", "turn once", "twelve seconds … The keeper's lamp", "1903년에 마지막 불을",
        ):  # fmt: skip
            self.assertFalse(any(PAGE.placings(quotation)), quotation)
        self.quoting(["absent"], ("Use `argv[1]` here.", "Use argv[2] here"), ("Up to 2^32 rows.", "Up to 232 rows"), ("यह किला है", "यह काला है"))  # fmt: skip

    def test_the_marks_of_a_saved_page(self):
        self.quoting(
            [],
            (
                "[page 1]\n\nThe lamp turns\n\n[page 2]\n\nonce a minute.",
                "lamp turns once a minute",
            ),
            ("Built in 1974[1] by hand.^2 It stands.", "Built in 1974 by hand. It stands"),
            ("Built in 1974[[1]](https://s.example/#n) by hand.", "Built in 1974 by hand"),
            ("Use `argv[1]` here.", "Use argv[1] here"),
            ("Up to 2^32 rows.", "Up to 2³² rows"),
            ("| a | one<br>two |\n| b | 5 | 100 |", "one two"),
            ("| rows | 5 | 100 |", "rows 5 100"),
            ("work_mem\n: Sets the memory.", "work_mem: Sets the memory"),
            ("1. Stop it.\n2. Start it.", "Stop it. Start it."),
            ("1. Stop it.\n2. Start it.", "Stop it. 2. Start it."),
            ("```\n# set it\nx = ~~a + b~~c\n# done\n```", "set it … a + b … done"),
            ("SQLite's planner is thread-safe.", "SQLite"),
        )

    def test_an_edge_inside_a_word_or_number_fails(self):
        cut = ["K hits", "% of", ",000 hits", " 000 hits", " million", "^3", "만 건", "/3"]
        self.quoting(
            ["cut"], *[(f"It has fewer than 100{rest}.", "fewer than 100") for rest in cut]
        )
        self.quoting(
            ["cut"],
            ("You can't do it.", "You can"),
            ("Set work_mem now.", "Set work"),
            ("Written in C++.", "Written in C"),
            ("It holds 1,500 litres.", "500 litres"),
            ("It is -5 degrees.", "5 degrees"),
            ("이것은 파일시스템이다.", "이것은 파일시스"),
        )
        self.quoting([], ("Fewer than 100K. Or fewer than 100.", "fewer than 100"))

    def test_the_nearest_passage_is_that_of_the_part_that_failed(self):
        quotation = "The keeper's lamp built in 1903 isn't dim … turns once in ten seconds"
        self.assertEqual(PAGE.nearest(quotation)[1], "It turns once in twelve seconds.")


class Warnings(Table):
    def test_a_negation_left_out(self):
        self.quoting(
            ["negation"],
            (
                "WAL does not work over a network filesystem.",
                "WAL does … work over a network filesystem",
            ),
            ("It is not suitable for general purpose work.", "suitable for general purpose work"),
            ("It isn’t, however, safe to share.", "safe to share"),
            ("There is no guarantee that the rows are sorted.", "the rows are sorted"),
            ("It is not so fast.", "so fast"),
            ("The write lock is not held.", "The write lock is"),
            ("Nested locks are not supported.", "Nested locks"),
            ("A non-blocking call.", "blocking call"),
            ("Das funktioniert im Netz nicht.", "Das funktioniert im Netz"),
            ("네트워크에서는 동작하지 않습니다.", "네트워크에서는 동작하지"),
            ("이 값은 바꿀 수 없다.", "이 값은 바꿀 수"),
            ("이 기능은 안 됩니다.", "이 기능은 … 됩니다"),
            ("복구가 불가능하다.", "가능하다"),
            ("它不支持网络文件系统。", "支持网络文件系统"),
            ("この機能は使えません。", "この機能は使え"),
        )

    def test_a_negation_that_does_not_bear_on_it(self):
        self.quoting(
            [],
            ("It is not small. It is fast.", "It is fast"),
            ("It is not small, but it is fast.", "it is fast"),
            ("It is not only fast.", "fast"),
            ("It is not fast.", "not fast"),
            ("It is fast, not small.", "It is fast"),
            ("It is fast. Do not wait. It is free.", "It is fast … It is free"),
            ("It is not safe here. It is safe here.", "safe here"),
            ("속도는 빠르지만 안전하지 않다.", "속도는 빠르지만"),
            ("它非常快。", "快"),
        )

    def test_struck_text(self):
        page = "New rule. ~~Old rule. It has **two** parts.~~ Last rule."
        self.quoting(["struck"], (page, "It has two parts"), (page, "New rule. Old"))
        self.quoting([], (page, "New rule"), (page, "Last rule"), (page, "~~Old rule~~"))

    def test_distant_parts(self):
        filler = "More words here. " * 60
        self.quoting(["distant"], ("It is red.\n\n## Other\n\nIt is tall.", "is red … is tall"), (f"It is red. {filler}It is tall.", "is red … is tall"))  # fmt: skip
        self.quoting(
            [], (f"It is red. {filler}It is red and it is very tall.", "is red … is very tall")
        )

    def test_a_warning_has_the_whole_sentence(self):
        sentence = "As e.g. the manual says, WAL doesn't work\nover NFS (v. 3.5)."
        found = outcome(f'# Notes\n\n"work over NFS"{CITED}', a=f"First. {sentence} Last.")
        self.assertEqual([(each.line, each.nearest) for each in found.warnings], [(3, sentence.replace("\n", " "))])  # fmt: skip

    def test_a_figure_or_date_that_no_source_holds(self):
        self.claiming(
            ["figure"],
            ("The limit is 1000 rows.", "It takes 100 rows"),
            ("The limit is 100K rows.", "It takes `100` rows"),
            ("The limit is 100 000 rows.", "It takes 100 rows"),
            ("Needs Python 3.10.", "It needs 3.1"),
            ("It cost 3 million.", "It cost 3 billion"),
            ("On March 5, 2024 and April 6, 2024.", "It came on 6 March 2024"),
            ("2024년 3월 5일, 4월 6일.", "It came on 2024-03-06"),
            ("It is 1000.", "It is 100."),
        )
        self.claiming(["other figure"], ("We keep at most 1000 rows in one file. See note 100.", "We keep at most 100 rows in one file"))  # fmt: skip

    def test_a_figure_that_the_page_has_only_for_something_else(self):
        page = "Keep rows under 100 megabytes. It is quite fast, and also small. A checkpoint starts once the log reaches 1000 pages."
        claim = "When it reaches 100 pages, a checkpoint runs"
        self.claiming(["other figure"], (page, claim))
        self.claiming([], (page + " Or at 100 large pages.", claim), (page, "A book has 100 pages"))

    def test_a_figure_that_the_sentences_own_quotation_contradicts(self):
        page = "See part 4 or 30. The default is 1 GB. The wait is five minutes, or 30 seconds in a test."
        self.claiming(
            ["other figure"],
            (page, 'The size is 4 GB: "The default is 1 GB"'),
            (page, 'It takes 30 minutes: "The wait is five minutes"'),
        )
        self.claiming([], (page, 'It takes 5 minutes: "The wait is five minutes"'))
        self.claiming([], ("The wait is from 5 to 10 minutes.", "The wait is from 5 to 10 minutes"))

    def test_one_figure_in_many_spellings(self):
        spellings = ["1,000", "1000", "1 000", "1\u202f000", "1.000", "1K", "1 thousand", "1천"]
        self.claiming([], *[(f"It is {a} rows.", f"It has {b} rows") for a in spellings for b in spellings])  # fmt: skip
        dates = [
            "March 5, 2024",
            "5th Mar. 2024",
            "2024-03-05",
            "2024년 3월 5일",
            "5.3.2024",
            "3/5/2024",
        ]
        self.claiming([], *[(f"On {a} it came.", f"It came on {b}") for a in dates for b in dates])
        self.claiming(
            [],
            ("It is four megabytes, or twenty-five.", "It is 4 MB or 25"),
            ("Since 3.35.0, for $3.50 and 64 kB.", "Since 3.35, for $3.5 and 64K"),
            ("On 5 марта 2024 года.", "In March 2024"),
            (
                "> source: https://s.example/15/\n> published: 2024-03-05\n\nText.",
                "Version 15 is of 2024",
            ),
            ("Text.", "1. It uses UTF-8 and sqlite3, see p. 12"),
            ("Text.", "I count 7 ways. It has text"),
        )

    def test_any_source_of_the_sentence_may_hold_its_figure(self):
        self.assertEqual(
            kinds("From 5 ([a](a.md)) to 7.[^b]\n\n[^b]: b.md", a="Is 5.", b="Is 7."), []
        )
        self.assertEqual(kinds("From 5 ([a](a.md)). To 5.[^b]\n\n[^b]: b.md", a="Is 5.", b="Is 7."), ["figure"])  # fmt: skip


class Finding(unittest.TestCase):
    def test_which_link_vouches_for_which_quotation(self):
        turns = [("turns", ["a.md"])]
        for markdown, expected in (
            ('It "turns" ([a](a.md)) and “burns” [b](b.md "title").', [*turns, ("burns", ["b.md"])]),
            ('"turns\nslowly", says [a][1].\n\n[1]: a.md', [("turns slowly", ["a.md"])]),
            ('"turns" [1][2]\n\n[1]: a.md\n[2]: b.md', [("turns", ["a.md", "b.md"])]),
            ("> turns\n> — [a](a.md)", turns),
            ("> turns\n> — [a](a.md), [b](b.md)", [("turns", ["a.md", "b.md"])]),
            ("> turns\n\n[a](a.md)", turns),
            ("> turns[^1]\n\n[^1]: a.md", turns),
            ("> [a](a.md): turns", [("[a](a.md): turns", [])]),
            ('A "so-called" lamp. Another matter is [a](a.md).', [("so-called", [])]),
            ('`say("x")` [a](a.md)\n\n```\n"y" [a](a.md)\n```', []),
            ('It ["turns"](a.md).', turns),
            ('It "[turns](a.md)".', [("[turns](a.md)", ["a.md"])]),
            ('It " turns " ([a](a.md)).', turns),
            ('It **"turns"** [a](a.md) on a 5" pin.', turns),
            ("It &quot;turns&quot; [a](a.md)", turns),
            ("Es „turns“ [a](a.md) « turns » [a](a.md) »turns« [a](a.md) 「turns」[a](a.md)", turns * 4),
            ("In the '90s it didn't, the users' say.\n\nIt 'turns' [a](a.md)", turns),
            ("'the users' files' [a](a.md)", [("the users' files", ["a.md"])]),
            ('"the "big" lamp" [a](a.md)', [('the "big" lamp', ["a.md"])]),
            ('그는 "돈다"고 했다 [a](a.md)', [("돈다", ["a.md"])]),
            ('"One.\n\nTwo." [a](a.md)', [("One. Two.", ["a.md"])]),
            ("“One.\n\n“Two.” [a](a.md)", [("One. “Two.", ["a.md"])]),
            ('"turns".[^1]\n\n[^1]: [a](a.md)', turns),
            ('"turns"[^x][^y]\n\n[^x]: The maker,\n    at https://s.example/a.\n[^y]: <https://s.example/b>', [("turns", ["https://s.example/a", "https://s.example/b"])]),
            ('"turns[^1]"\n\n[^1]: a.md', [("turns[^1]", ["a.md"])]),
            ('"turns"[^9]', [("turns", [])]),
            ('"' + "word " * 2000 + '" [a](a.md)', [("word " * 1999 + "word", ["a.md"])]),
        ):  # fmt: skip
            with self.subTest(markdown[:80]):
                found = Citations(markdown).quotations
                found = [
                    (" ".join(q.text.split()), [link.target for link in q.links]) for q in found
                ]
                self.assertEqual(found, expected)

    def test_what_is_not_checked_is_listed(self):
        for report, expected in (
            (f'It "turns{CITED}', ["unpaired"]),
            (f"It turns” {CITED}", ["unpaired"]),
            (f'A " mark.\n\nIt "turns"{CITED}', ["unpaired"]),
            (f'It says "…"{CITED}', ["wordless"]),
            ('[a](a.md) says "turns".', ["unlinked"]),
        ):
            self.assertEqual(kinds(report, a="It turns."), expected, report)

    def test_an_invented_quotation_never_passes_in_silence(self):
        chance = random.Random(17)
        around = ["", " ", "\n", "\n\n", "Word. ", "- ", "> ", "**", "(", '"', "“", "it's ", "[a](a.md)", "| "]  # fmt: skip
        for _ in range(300):
            lead, tail = ("".join(chance.choices(around, k=3)) for _ in range(2))
            opening, closing = chance.choice(['""', "“”", "«»", "「」"])
            inside = chance.choice(["", " "]) + chance.choice(["zebra", "zebra\n\nzebra"])
            report = f"{lead} {opening}{inside}{closing} {tail}"
            self.assertNotEqual(kinds(report, a="Word a."), [], report)


class Sources(unittest.TestCase):
    def test_one_of_a_quotations_links_is_enough(self):
        for first, second, expected in (("red", "tall", []), ("tall", "red", []), ("tall", "old", ["absent"])):  # fmt: skip
            self.assertEqual(kinds('"is red" ([a](a.md), [b](b.md))', a=f"It is {first}.", b=f"It is {second}."), expected)  # fmt: skip

    def test_a_footnote_to_a_page_never_saved_fails_once(self):
        self.assertEqual(kinds('"a"[^1] and "b"[^1]\n\n[^1]: https://s.example/'), ["unsaved"])

    def test_a_url_with_a_secret(self):
        def saved(address):
            header = saved_page.header(urls.parse(address), Source("text", ""), of_text("", "text"), "", "", [])  # fmt: skip
            return saved_page.encoded(header, f"It is {address[-5:]}.").decode()

        url = "https://s.example/p?key=PROJECT-0000000-"
        pages = {"a": saved(url + "ALPHA"), "b": saved(url + "BRAVO")}
        old = {"a": "> source: https://s.example/p?key=***\n> query: \n\nIt is BRAVO."}
        for cited, folder, expected in (
            (url + "BRAVO", pages, []),
            (url + "ALPHA", pages, ["absent"]),
            (url + "DELTA", pages, ["unsaved"]),
            ("https://s.example/p?key=***", pages, []),
            (url + "BRAVO", old, []),
        ):
            self.assertEqual(kinds(f'"It is BRAVO" [a]({cited})', **folder), expected, cited)

"""Entries, headings and releases that a question names."""

import re
import unittest
from unittest import mock

from finding import FILLER, PADDING, part, passages, sections, settings, titles

from fetchlib.extract import extract
from fetchlib.find.passages import MAP_TITLE
from fetchlib.find.picking import CHILDREN_TITLE
from fetchlib.text.document import of_text


class Entries(unittest.TestCase):
    def test_each_form_of_entry_is_a_heading(self):
        for form, expected in [
            ("`a_{0}` (`int`)\n: Text of it.", "a_x (int)"),
            ("**-{0}**\n**--{0}-long**\n: Text of it.", "-x, --x-long"),
            ("m.{0}(*a*, **b*, ***c*)[[source]](u)\n: Text of it.", "m.x(a, *b, **c)"),
            ("       -{0}, --all\n              Text of it.", "-x, --all"),
            ("`a_{0}` (`int`) [#](u#A)\n\nText of it.", "a_x (int)"),
            ("`a_{0}` (`int`)  \nText of it.", "a_x (int)"),
            ('class {0}(_a_, _b\\_c\\=1_)[¶](u#x "Permalink")\n\nText of it.', "class x(a, b_c=1)"),
            ("**SET a_b{0};**\n**SET a_b{0} =** *n*;\nText of it.", "SET a_bx, SET a_bx = n"),
            ("\\--{0}\\-all\n\nText of it.", "--x-all"),
        ]:
            with self.subTest(form):
                found = titles("# T\n\n" + "\n\n".join(map(form.format, "xyz")))
                self.assertEqual((len(found), found[1]), (4, expected))

    def test_what_only_looks_like_one_is_none(self):
        for form in [
            "•\n: Point {0}.",
            "Dear {0}\n\nText.",
            "**Step {0}**\n\nText.",
            "```\nf{0}()\n\ng{0}()\n\nh\n```",
            "See a_{0}.\n\nText.",
        ]:
            with self.subTest(form):
                self.assertEqual(titles("# T\n\n" + "\n\n".join(map(form.format, "xyz"))), ["T"])

    def test_a_class_without_a_description_does_not_adopt_the_next(self):
        page = (
            "# T\n\nexception m.Loop(a)\nclass m.Rev(b)\n: A rev.\n\n  is_head\n  : True at last."
        )
        self.assertIn("[class m.Rev(b) > is_head |", passages(page, "is_head")[0])

    def test_a_colon_defines_nothing_in_a_pdf_or_plain_text(self):
        rows = ["::", "$ @", "^", "- + (unary)", ": (range)", "%xyz% |>", "* /", "= (assignment)"]
        listing = "".join(f"      {row}\n" for row in rows)
        text = f"The order of precedence of the operators is\n\n{listing}{FILLER * 20}"
        for page in (of_text(text, "text"), of_text(f"[page 1]\n\n{text}", "paged")):
            self.assertEqual(page.structure.sections, [])
            found = passages(page, "operator precedence", max_chars=300)[0]
            self.assertIn(" ".join(rows), " ".join(found.split()))

    def test_a_named_entry_comes_first_and_whole(self):
        for question in ("sort_mem default", "SORT_MEM", "what is the default of `sort_mem`?"):
            first = passages(settings(9), question)[0]
            self.assertIn("[Memory > sort_mem (integer) | offset ", first)
            self.assertIn(f"sorting. {FILLER * 9}The default value is 4MB.", first)

    def test_a_long_one_gives_its_start_and_its_best_sentences(self):
        first = passages(settings(90), "sort_mem default", max_chars=600)[0]
        self.assertRegex(first, r"(?s)^\[Memory > sort_mem .*for sorting\..*….*is 4MB")

    def test_a_sentence_never_comes_without_its_entry(self):
        first = passages(settings(90), "64 megabytes", max_chars=400)[0]
        self.assertRegex(first, r"(?s)^\[Memory > index_mem .*for indexes\..*64 megabytes")

    def test_nor_without_the_start_of_its_list_item(self):
        page = f"- `fast`: the first of the modes that there are. {FILLER * 20}It skips the checksum.\n- b"
        self.assertRegex(passages(page, "checksum", max_chars=300)[0], r"(?s)`fast`.*checksum")

    def test_in_a_named_entry_the_other_words_choose(self):
        page = (
            "# T\n\n`pool_size`\n: Sizes the pool. "
            + "A larger `pool_size` needs more of the memory. " * 60
        )
        page += f"{FILLER * 9}The default is seven, as it has always been. {FILLER * 9}"
        self.assertIn("is seven", passages(page, "pool_size default", max_chars=250)[0])

    def test_a_manual_page_that_is_all_code_has_entries(self):
        options = "".join(
            f"       -{n}, --{n}-way\n              Goes by the {n} road.\n\n" for n in "xyz"
        )
        first = passages(f"# Page\n\n```\nNAME\n       go\n\n{options}```\n", "y road")[0]
        self.assertRegex(first, r"^\[-y, --y-way \| offset \d+\]\nGoes by the y road.$")

    def test_two_named_entries_are_both_whole(self):
        found = passages(settings(9), "log_mem", "index_mem", max_chars=1400)
        self.assertEqual([one.count(FILLER) for one in found[:2]], [9, 9])

    def test_case_tells_short_options_apart(self):
        page = "# T\n\n-r\n: Reverse.\n\n-R\n: Recurse.\n\n-s\n: Unlike -R or -r, sort."
        self.assertIn("Recurse", passages(page, "-R")[0])
        self.assertIn("Reverse", passages(page, "-r")[0])

    def test_a_name_may_be_a_stop_word_or_a_symbol(self):
        page = "# T\n\n-a\n: All.\n\n&&\n: Both.\n\n-s\n: What it does is a sort."
        self.assertIn("All.", passages(page, "what does -a do")[0])
        self.assertIn("Both.", passages(page, "what does && do")[0])

    def test_section_takes_a_name_and_stops_at_the_next_entry(self):
        page = "# T\n\nclass m.Pool(size)\n: A pool.\n\n  wait(timeout)\n  : Waits.\n\nm.run(args)\n: Runs.\n\nAfter."
        for name, expected in [("m.run", "Runs."), ("run()", "Runs."), ("Pool.wait", "Waits.")]:
            self.assertTrue(part(page, section=name).content.strip().endswith(expected), name)
        self.assertIn("Waits.", passages(page, "Pool.wait")[0])
        self.assertNotIn("lacks", part(page, find=("Pool.wait",)).hint)

    def test_real_headings_keep_their_place_in_a_short_outline(self):
        entries = "".join(f"name_{n}\n: Text.\n\n" for n in range(200))
        outline = part(sections(("One", entries), ("Two", entries)), 400, outline=True).content
        self.assertRegex(outline, r"(?s)## One .*- name_0 .*## Two .*more headings")

    def test_a_note_inside_an_entry_does_not_adopt_the_next_entries(self):
        body = f"<p>{FILLER * 4}</p>"
        page = extract(
            f"<main><h1>T</h1><h3>Memory</h3><dl><dt>a_mem</dt><dd>{body}<div class=note>"
            f"<h3 class=title>Note</h3><p>Beware of walruses.</p></div></dd><dt>b_mem</dt><dd>{body}</dd></dl></main>",
            "https://site.example/",
        )
        self.assertIn("[Memory > b_mem |", passages(page, "b_mem")[0])
        self.assertIn("[Memory > a_mem |", passages(page, "walruses")[0])


class NamedSections(unittest.TestCase):
    CHILDREN = "".join(f"### Item {n}\n\nStep {n}. {FILLER * 9}\n\n" for n in range(12))
    GUIDE = sections(("Breaking changes", CHILDREN), ("Other", "This change breaks no test."))

    def test_a_long_one_gives_its_start_and_names_all_its_children(self):
        for question in ("breaking changes", "what are the breaking changes?"):
            start, _, names = part(self.GUIDE, find=(question,)).content.partition(CHILDREN_TITLE)
            self.assertRegex(start, r"(?s)^\[Breaking changes .*Step 0.*Step 3.*…\s+$")
            self.assertEqual(
                re.findall(r"--section 'Item (\d+)'", names)[:12], list(map(str, range(12)))
            )
            self.assertNotIn("no test", names)

    def test_too_many_children_are_counted(self):
        children = "".join(f"### Item {n}\n\n{FILLER}\n\n" for n in range(900))
        found = part(sections(("Breaking changes", children)), find=("breaking changes",)).content
        self.assertRegex(found, r"Item 0 \| Item 1 .*900 in all")
        self.assertLessEqual(len(found), 3000)

    def test_beside_one_only_what_is_nearly_as_likely_is_printed(self):
        page = (
            sections(
                ("Walrus food", "A walrus has clams for food."),
                ("Notes", "A walrus likes its food."),
            )
            + PADDING
        )
        self.assertNotIn("likes", "".join(passages(page, "walrus food")).partition(MAP_TITLE)[0])
        with mock.patch("fetchlib.find.ranking.named_regions", return_value=[]):
            self.assertIn("likes", "".join(passages(page, "walrus food")))


class Releases(unittest.TestCase):
    VERSIONS = ("3.1.0", "3.0.0", "2.0.0", "1.3.0", "1.2.0")

    def log(self, filler):
        def release(version):
            fixes = "".join(f"- {FILLER}\n" for _ in range(filler))
            return f"### Fixes\n\n{fixes}\n### Breaking changes\n\n- Gone in {version[::2]}."

        page = sections(*((version, release(version)) for version in self.VERSIONS))
        return "# Changelog\n\n" + page.replace("Gone in 310.", "Gone in 310. Speaks TLS 1.3.")

    def test_a_version_selects_its_release_however_long(self):
        for filler in (15, 90):
            for question in ("breaking changes in 3.0", "v3.0.0 breaking changes"):
                found = part(self.log(filler), find=(question,))
                self.assertEqual(re.findall(r"Gone in (\d+)", found.content), ["300"])
                self.assertIn("only the question's releases", found.hint)
                self.assertNotRegex(found.hint, "lacks|unlikely")

    def test_without_one_the_heading_is_printed_for_every_release(self):
        found = part(self.log(15), find=("breaking changes",)).content
        self.assertEqual(re.findall(r"Gone in (\d+)", found), ["310", "300", "200", "130", "120"])

    def test_so_is_one_that_differs_in_an_ending(self):
        page = self.log(15).replace("Breaking changes", "Breaking Change", 1)
        self.assertEqual(part(page, find=("breaking changes",)).content.count("Gone in"), 5)

    def test_those_that_do_not_fit_are_counted(self):
        self.assertNotIn("fit", part(self.log(15), find=("breaking changes",)).hint)
        found = part(self.log(15), 150, find=("breaking changes",))
        self.assertIn(f"{5 - found.content.count('Gone')} sections that the question", found.hint)

    def test_the_version_of_something_else_is_still_found(self):
        found = part(self.log(15), find=("TLS 1.3",))
        self.assertIn("Speaks TLS 1.3", found.content)
        self.assertNotIn("only the question's releases", found.hint)

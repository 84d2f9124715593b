import json
import random
import re
import unittest

from fetchlib.extract import extract
from fetchlib.find.passages import Finder
from fetchlib.output import views
from fetchlib.output.found_across import found_across
from fetchlib.output.parts import Selection
from fetchlib.text.document import of_text

FILLER = "Nothing of note happens in this line of the story. "
BEASTS = ("seal", "otter", "walrus")


def part(page, max_chars=3000, form="text", **asked):
    document = of_text(page, form) if isinstance(page, str) else page
    if "section" in asked:
        asked["sections"] = (asked.pop("section"),)
    return views.choose(document, Selection(max_chars, **asked)).part(max_chars)


def passages(page, *questions, max_chars=3000, form="text"):
    """Straight from the engine, since the view prints a short page whole."""
    document = of_text(page, form) if isinstance(page, str) else page
    return [passage.text for passage in Finder([document], questions).passages(max_chars)]


def sections(*pairs):
    return "".join(f"## {title}\n\n{text}\n\n" for title, text in pairs)


def titles(text):
    return [heading.title for heading in of_text(text, "text").structure.headings]


def settings(filler):
    return "## Memory\n\n" + "".join(
        f"`{name}` (`integer`)\n: Sets the {use}. {FILLER * filler}{fact}\n\n"
        for name, use, fact in [
            (
                "index_mem",
                "memory for indexes",
                "It defaults to 64 megabytes, more than `sort_mem`.",
            ),
            ("sort_mem", "memory for sorting", "The default value is 4MB."),
            ("log_mem", "memory for logs", "Unlike `sort_mem`, its default is 9MB."),
        ]
    )


class Ranking(unittest.TestCase):
    def test_a_rare_word_outweighs_a_common_one(self):
        common = [(f"Part {n}", f"The harbour is calm on day number {n}.") for n in range(30)]
        page = sections(*common, ("Last", "The walrus is calm on day number 30."))
        for question in ("harbour walrus", "walrus harbour"):
            self.assertIn("walrus", passages(page, question)[0])

    def test_a_heading_speaks_for_its_text(self):
        page = sections(
            ("Uploads", "The limit is forty items in each hour."),
            ("Exports", "The limit is ninety items in each hour."),
            ("Other", FILLER),
        )
        self.assertIn("ninety", passages(page, "limit exports")[0])
        self.assertIn("forty", passages(page, "limit uploads")[0])

    def test_a_word_is_found_in_another_form(self):
        for question, text in [
            ("configuration", "Edit the config before the first start."),
            ("delete a folder", "This removes the directory."),
            ("resume cafe", "Le résumé est au café."),
            ("influenza", "The inﬂuenza came in waves."),
            ("настройки сервера", "Настройка серверов описана здесь."),
            ("किताब", "यह किताबें पुरानी हैं।"),
            ("ราคาตั๋ว", "ราคาตั๋วคือสิบบาท"),
            ("write ahead log", "The WAL is flushed first."),
            ("pool size", "Raise maxPoolSize under load."),
        ]:
            with self.subTest(question):
                self.assertIn(text, passages(sections(("A", FILLER), ("B", text)), question)[0])

    def test_a_bound_is_found_in_other_words_and_per_is_no_clue(self):
        page = sections(
            ("Files", "Set max_files_per_process to the maximum of files per process."),
            ("Keys", f"An index on two columns is common. {FILLER * 20}"),
            ("Sizes", "An index can have up to 32 columns, and needs at least 1 of the columns."),
        )
        for question in ("maximum columns per index", "minimum columns per index"):
            self.assertIn("32 columns", passages(page, question)[0])
        self.assertIn('no match for "walrus per day"', part(page, find=("walrus per day",)).hint)

    def test_a_post_whose_heading_matches_comes_first_and_whole(self):
        post = "It guards against little.\n\n" + "".join(f"- Danger {n}\n" for n in range(30))
        page = "# Why?\n\n" + sections(
            ("ann · score 7", "The accepted view was accepted by all who accepted it."),
            ("bob · score 154 · accepted", post + "\nAnd more."),
        )
        self.assertIn(post + "\nAnd more.", passages(page, "accepted")[0])
        self.assertIn(post, part(page, section="accepted").content)
        self.assertRegex(passages(page, "accepted", max_chars=200)[0], r"(?s)^\[bob .*…$")

    def test_an_example_that_fits_brings_the_option_that_it_uses(self):
        options = "".join(f"--mode-{n}\n: Walks the tree in way {n}.\n\n" for n in "abcdef")
        page = sections(("Options", options), ("Examples", "To mirror a website, use --mode-e."))
        found = "".join(passages(page, "mirror a website"))
        self.assertIn("in way e", found)
        self.assertNotIn("in way a", found)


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
        for page in (text, f"[page 1]\n\n{text}"):
            self.assertEqual(titles(page), [])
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


class Passages(unittest.TestCase):
    def test_a_passage_shows_that_its_list_or_section_goes_on(self):
        items = [f"- The {name} is one of the many beasts of the coast" for name in BEASTS]
        page = sections(("Coast", "\n".join(items)))
        for question, body in [
            ("seal", f"{items[0]}\n…"),
            ("otter", f"…\n{items[1]}\n…"),
            ("walrus", f"…\n{items[2]}"),
        ]:
            with self.subTest(question):
                self.assertEqual(passages(page, question, max_chars=80)[0].split("]\n")[1], body)

    def test_a_title_in_bold_comes_with_its_text_or_not_at_all(self):
        page = "# Limits\n\n" + "".join(
            f"{n}. **Maximum Number Of {things}**\n\n   There is room for {n}000 of them, all told.\n"
            for n, things in enumerate(["Tables In A Join", "Rows In A Table", "Pages"], 1)
        )
        (found,) = passages(page, "maximum number of rows in a table", max_chars=130)
        self.assertRegex(found, r"Rows In A Table\*\*\s+There is room for 2000")
        self.assertEqual(found.count("**Maximum"), 1, found)

    def test_links_keep_their_targets_only_where_they_are_the_point(self):
        page = sections(
            ("Files", "- [Linux build](https://x.example/l)\n- [Mac build](https://x.example/m)"),
            (
                "Help",
                "Before you report a crash, read the [guide](https://x.example/g) to its end.",
            ),
        )
        self.assertIn("[Mac build](https://x.example/m)", passages(page, "mac")[0])
        self.assertIn("read the guide to its end", passages(page, "crash")[0])

    def test_a_pdf_passage_names_its_own_page(self):
        page = "[page 1]\n\nThe walrus sleeps all day.\n\n[page 2]\n\nThe walrus hunts at night."
        self.assertRegex(
            passages(page, "walrus hunts")[0], r"^\[page 2, offset \d+\]\n…\nThe walrus hunts"
        )
        self.assertIn("(page 2, offset ", part(page, outline=True).content)

    def test_a_sentence_runs_on_over_the_blank_lines_of_scanned_text(self):
        page = f"{FILLER * 30}\n\nIn that winter the ferry to the island was\n\nstopped for ninety days. {FILLER * 30}"
        self.assertIn("was\n\nstopped for ninety days", passages(page, "ferry", max_chars=120)[0])

    def test_a_very_long_row_gives_its_start_and_the_sentence(self):
        page = f"| Name | Use |\n| --- | --- |\n| lamp | {FILLER * 90}It burns oil. |"
        self.assertRegex(
            passages(page, "oil", max_chars=300)[0], r"(?s)Name.*\| lamp .*….*burns oil"
        )

    def test_a_post_is_named_by_its_author(self):
        page = "# Crash\n\n" + sections(
            ("ann · 2024-01-02", FILLER), ("bob · 2024-01-03", "Downgrade to 3.1.")
        )
        self.assertIn("[bob · 2024-01-03 | ", passages(page, "downgrade")[0])

    def test_source_code_keeps_its_indentation(self):
        code = "def a():\n    pass\n\n\ndef walrus():\n    if x. Y:\n        return 1"
        self.assertIn(code[code.index("def w") :], passages(code, "walrus", form="data")[0])

    def test_any_text_stays_within_any_budget_with_balanced_fences(self):
        bits = ["## tide\n\n", "a_b\n: tide. ", "\n\n", "\n\n```\ntide\n\nx\n```\n\n", "\n- tide ", FILLER, "Tide is high. ",
                "\n\n| tide | b |\n| --- | --- |\n| 1 | tide |\n\n", "[tide](https://x.example/) ", "\n\n-x\n: y\n\n"]  # fmt: skip
        chance = random.Random(1)
        for _ in range(150):
            page, size = "".join(chance.choices(bits, k=30)), chance.choice([1, 30, 120, 400, 3000])
            content = part(page, size, find=("tide", "a_b")).content
            self.assertLessEqual(len(content), size, page)
            self.assertTrue(content, page)
            self.assertEqual(content.count("```") % 2 if size > 100 else 0, 0, page)


class Absence(unittest.TestCase):
    PAGE = sections(
        *(
            (f"Part {n}", f"The data upload number {n} has a max size in memory. " * 3)
            for n in range(40)
        )
    )

    def test_a_missing_name_is_named_and_little_is_printed(self):
        for question in ("DATA_UPLOAD_MAX_SIZE", "what is the default of DATA_UPLOAD_MAX_SIZE?"):
            found = part(self.PAGE, find=(question,), is_budgeted=False)
            self.assertRegex(found.hint, 'lacks "DATA_UPLOAD_MAX_SIZE"; .*unlikely.*--crawl')
            self.assertLessEqual(len(found.content), 500)

    def test_one_missing_word_of_many_is_named_and_costs_no_passages(self):
        found = part(self.PAGE, find=("max size of a data upload like photo.png",))
        self.assertIn('the page lacks "photo.png"', found.hint)
        self.assertGreater(len(found.content), 2000)

    def test_what_the_page_has_is_never_said_to_be_missing(self):
        for question, page in [
            ("installation", "# T\n\nA.\n\n## Installation\n\n### Linux\n\nUnpack it."),
            ("walrus", "# Walrus\n\nUnpack it."),
            ("checksum", "| File | Checksum |\n| --- | --- |\n| Unpack it. | 1 |"),
            ("work_mem", "Unpack it. Then raise work\\_mem."),
            ("--dry-run", "Unpack it. Pass \\--dry\\-run."),
            ("os.getcwd", "Unpack it. Call _`os.`**getcwd**_."),
        ]:
            with self.subTest(question):
                found = part(page, find=(question,))
                self.assertNotRegex(found.hint, "lacks|no match")
                self.assertIn("Unpack it.", found.content)

    def test_a_name_is_not_found_inside_a_longer_one(self):
        page = "Raise max_work_mem, max\\_work\\_mem or work_mem_limit."
        self.assertIn('lacks "work_mem"', part(page, find=("work_mem",)).hint)

    def test_a_question_is_echoed_as_typed(self):
        self.assertIn('no match for "zz;yy"', part(self.PAGE, find=("zz;yy",)).hint)


class AcrossDocuments(unittest.TestCase):
    def test_one_ranking_and_one_budget(self):
        texts = [FILLER, "The lamp is old. " * 40, "The lamp burns whale oil. " * 40]
        found = found_across(
            [of_text(text, "text") for text in texts], ["lamp whale oil tank"], 900
        )
        self.assertEqual(found.views[0][0], 2)
        self.assertNotIn(0, dict(found.views))
        self.assertLessEqual(sum(len(view.part(900).content) for _, view in found.views), 900)
        self.assertEqual(found.note, 'no page has "tank"; try other words, or other pages')

    def test_the_best_entry_is_whole_before_other_pages_pay_for_their_headers(self):
        entry = f"# T\n\nzip2(a)\n: Gives overlapping pairs.\n\n  {FILLER * 3}\n\n  New in 3.1."
        others = [f"# T\n\nzip{n}(a)\n: Gives overlapping pairs too." for n in range(3, 9)]
        documents = [of_text(text, "text") for text in (entry, *others)]
        found = found_across(documents, ["overlapping pairs"], 600)
        self.assertEqual([document for document, _ in found.views][0], 0)
        self.assertIn("New in 3.1.", found.views[0][1].part(600).content)
        self.assertEqual(len(found.views), 2)


class Paging(unittest.TestCase):
    def test_an_outline_of_the_rest_has_a_heading_or_is_left_out(self):
        page = sections(*((f"A rather long title of part {n}", FILLER * 5) for n in range(9)))
        self.assertNotIn("The rest holds", part(page, 400).printed)
        self.assertIn("[The rest holds:]\n## A rather", part(page, 900).printed)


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

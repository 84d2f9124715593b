"""--find prints passages that can be acted on, and a map of the rest."""

import json
import random
import re
import shlex
import unittest
from textwrap import indent

from finding import BEASTS, CODE, FILLER, PADDING, first, part, passages, sections

from fetchlib.find.passages import MAP_TITLE, Finder, Origin
from fetchlib.find.regions import regions_of
from fetchlib.find.units import units_of
from fetchlib.text.document import of_text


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
        page = of_text(page, "paged")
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


class Whole(unittest.TestCase):
    def test_what_belongs_together_comes_together(self):
        for question, text in [
            ("walrus", f"To wake the walrus, run this command in its pen:\n\n{CODE}"),
            (
                "walrus",
                f"The walrus wakes when this is run in its pen.\n\n{CODE}\n\n1. It is soft.",
            ),
            ("undo soft", f"Run this in the pen to put things right again:\n\n{CODE}"),
            ("walrus", "The walrus eats only these things, in this order:\n\n- clams\n\n- cod"),
            ("cod", "The walrus eats only these things, in this order:\n\n- clams\n- cod"),
            ("walrus", "Warning\n\nThe walrus bites whoever comes near it at night."),
        ]:
            with self.subTest(text):
                found = first(f"{FILLER * 9}\n\n{text}\n\n{FILLER * 9}", question, max_chars=300)
                self.assertIn(f"…\n{text}\n", found)

    def test_a_lead_in_is_one_unit_with_its_list_or_quotation(self):
        for introduced in ("- clams\n- cod", "> Clams, and then cod."):
            text = f"The walrus eats only these things, and always in this order:\n\n{introduced}"
            (section,) = regions_of(of_text(text, "text"), 0)
            self.assertEqual([unit.text for unit in units_of(section, 900)], [text])

    def test_an_entry_keeps_its_first_sentence_though_code_follows_that(self):
        sentence = "Sets how deep the pool of the pen is, in metres."
        rest = indent(f"{CODE}\n\n{FILLER * 9}\n\nA walrus needs ten at least.", "  ")
        text = f"`depth`\n: {sentence}\n\n{rest}"
        (entry,) = regions_of(of_text(text, "text"), 0)
        last = units_of(entry, 900)[-1]
        self.assertEqual([text[start:end] for start, end in last.needs], [sentence])

    def test_a_cut_that_skips_a_label_starts_a_new_passage(self):
        text = (
            f"**pen otter**\n\nThe otter has a pen of its own, which it may leave.\n\n{FILLER * 12}"
            f"\n\n**pen other** <size>\n\n{FILLER * 12}\n\nThe walrus must never leave this place."
        )
        for page in (text, text.replace("**pen other** <size>", "`other`")):
            found = passages(sections(("Use", page)) + PADDING, "otter", "walrus", max_chars=500)
            self.assertEqual([("otter" in one, "walrus" in one) for one in found], [(1, 0), (0, 1)])

    def test_a_sentence_brings_the_entries_that_it_introduces(self):
        text = "The walrus has these modes of travel:\n\nswim\n: By sea.\n\ncrawl\n: By land."
        self.assertIn("By land.", first(text, "walrus"))

    def test_prose_after_the_help_of_a_program_is_not_under_its_last_option(self):
        usage = "".join(f"  --{name}  Sets the {name}.\n" for name in ("pen", "size", "depth"))
        text = f"```\nOptions:\n{usage}```\n\nThe walrus sleeps on the ice all through the winter."
        self.assertRegex(first(text, "walrus"), r"^\[Use \|")
        self.assertRegex(first(text, "--depth"), r"^\[Use > --depth \|.*\nSets the depth.$")

    def test_an_item_of_a_long_list_has_its_lead_in_and_its_parent(self):
        items = "".join(f"  - `size_{n}`: {FILLER}\n" for n in range(40))
        text = (
            f"The settings are:\n\n- `name`\n- `pen`\n{items}  - `depth`: For the walrus.\n{items}"
        )
        self.assertRegex(first(text, "walrus"), r"(?s)settings are:\n\n- `name`.*`pen`.*….*walrus")

    def test_an_item_never_stands_under_the_lead_in_of_another_list(self):
        def fields(beast):
            return "".join(f"- `n{n}`: {FILLER}\n" for n in range(30)) + f"- `{beast}`: required"

        found = first(f"Request:\n{fields('seal')}\n\nResponse:\n{fields('otter')}", "seal otter")
        self.assertRegex(found, r"(?s)Request:.*`seal`.*Response:.*`otter`")

    def test_a_pasted_message_beats_its_words_in_another_order(self):
        page = sections(
            ("Collected data", "Data is collected, and the collected data is kept."),
            ("Warnings", f"{FILLER * 3}It says: no data was collected. {FILLER * 3}"),
        )
        self.assertIn("It says", passages(page, "No data was collected")[0])

    def test_long_code_is_cut_between_lines_and_keeps_its_sentence(self):
        steps = [f"def step_{n}():\n    return {n}\n" for n in range(200)]
        steps[150] = "def walrus():\n    return None\n"
        found = first("Save this as pen.py:\n\n```python\n" + "\n".join(steps) + "```", "walrus")
        self.assertRegex(
            found,
            r"(?s)pen\.py:\n\n```python\ndef step_0.*\n… \(\d+ more lines of this code\)\n```python\ndef ",
        )
        self.assertIn(steps[150], found)

    def test_a_tab_has_its_own_label_and_the_text_after_the_tabs_has_none(self):
        tabs = [f"[tab] **{name}**\n\n{FILLER * 9}\n\nThe {beast} is loaded by this line of the file." for name, beast in [("ESM", "seal"), ("CJS", "otter")]]  # fmt: skip
        text = "\n\n".join(
            [*tabs, "[end of tabs]", FILLER * 9, "The walrus needs no loading of any kind at all."]
        )
        for question, labels in [("seal", ["ESM"]), ("otter", ["CJS"]), ("walrus", [])]:
            found = first(text, question, max_chars=130)
            self.assertEqual(re.findall(r"\*\*(\w+)", found.partition(question)[0]), labels, found)

    def test_a_link_to_the_top_is_no_passage(self):
        page = sections(("Walrus care", "[top](https://x.example/#top)\n\n### Food\n\nClams."))
        self.assertNotIn("top", "".join(passages(page + PADDING, "walrus top")))

    def test_a_row_has_the_header_of_its_own_table(self):
        def table(head, name):
            return f"| {head} |\n| --- |\n" + "".join(f"| {name}{n} |\n" for n in range(200))

        found = first(f"{table('Town', 'town')}\n{table('Dept', 'dept')}", "dept150")
        self.assertRegex(found, r"\]\n…\n\| Dept \|\n\| --- \|\n\| dept150 \|\n")

    def test_no_passage_breaks_off_at_a_colon(self):
        blocks = [f"Tide is high, so run:\n\n{CODE}", "The tides are:\n\n- low\n- high", FILLER * 5, "## Tide", "A tide."]  # fmt: skip
        chance = random.Random(2)
        for _ in range(60):
            page = "\n\n".join(chance.choices(blocks, k=40))
            for passage in passages(page, "tide run", max_chars=chance.choice([600, 1500])):
                self.assertNotRegex(passage.removeprefix(MAP_TITLE), r":\s*(…|$)", page)

    def test_a_page_that_fits_is_whole_whatever_the_question(self):
        page = sections(("Dates", "Closes on Friday."), ("Fees", "Ten pounds."))
        for question in ("deadline", "pounds"):
            self.assertEqual(part(page, find=(question,)).content, page.rstrip())

    def test_a_korean_word_is_found_across_a_line_break(self):
        page = f"[page 1]\n\n{FILLER * 70}\n\n올해의 환\n   불 한도는 300만 원이다."
        page = of_text(page, "paged")
        self.assertIn("300만", part(page, find=("환불",)).content)

    def test_matches_in_a_json_array_keep_its_order(self):
        rows = [{"n": n, "text": "walrus " * (n // 100) * (n % 100 == 0)} for n in range(500)]
        found = passages(json.dumps(rows), "walrus", form="data")
        self.assertEqual([one.split()[0] for one in found], ["[/100", "[/200", "[/300", "[/400"])

    def test_code_that_fits_the_budget_is_never_cut(self):
        steps = [f"- step: number {n} of the run\n" for n in range(80)]
        steps[3] = steps[70] = "- step: give the walrus food\n"
        code = "```yaml\n" + "\n".join(steps) + "```"
        self.assertIn(code, first(f"{FILLER}\n\n{code}", "walrus"))
        found = part(sections(("Walrus food", FILLER * 30), ("Run", code)), find=("walrus food",))
        self.assertNotIn("- step", found.content)
        self.assertIn("--section Run", found.content)

    def test_a_label_comes_with_its_value(self):
        facts = "\n\n".join(f"Part {n}\n\nSteel, {n}.5 mm" for n in range(100))
        for size in range(1, 45, 4):
            for pair in ("Weight\n\n523 g", "Weight (net)\n\n523.0 g"):
                sheet = f"{FILLER}\n\n{'x' * size}.\n\n{pair}\n\n{FILLER * 9}\n\n{facts}"
                self.assertIn(pair, first(sheet, "weight", max_chars=150))

    def test_a_bold_line_reaches_only_the_block_below(self):
        text = f"**Deprecated**\n\nThe old way is gone, and for good.\n\n{FILLER * 9}\n\n"
        self.assertNotIn("Deprecated", first(f"{text}Feed the walrus.", "walrus", max_chars=150))

    def test_text_after_the_tabs_is_not_under_a_tab(self):
        tab = f"[tab] **ESM**\n\nThe seal is loaded by this line of the file here.\n\n{FILLER * 12}"
        text = f"{tab}\n\n[end of tabs]\n\n{FILLER * 12}\n\nThe seal needs no loading at all."
        self.assertRegex(
            first(text, "seal", max_chars=300), r"(?s)ESM.*\[end of tabs\].*no loading"
        )

    def test_each_question_gets_a_fair_share(self):
        page = sections(
            *((f"{beast} {n}", f"The {beast} sleeps. {FILLER * size}") for beast, size in [("seal", 11), ("otter", 2)] for n in range(9))
        )  # fmt: skip
        found = passages(page, "seal sleeps", "otter sleeps")
        sizes = [
            sum(len(one) for one in found if one.startswith(f"[{b}")) for b in ("seal", "otter")
        ]
        self.assertGreater(min(sizes), 1000, sizes)


class Map(unittest.TestCase):
    TITLES = ["Plain", "It's $(odd) `one`", "Twice", "Twice", "--force", "5.6", "5.6.1"]
    PAGE = sections(*((title, f"Walrus {n}. {FILLER * 8}") for n, title in enumerate(TITLES)))

    def test_each_line_prints_a_section_that_had_no_room(self):
        shown, _, lines = part(self.PAGE, 900, find=("walrus",)).content.partition(MAP_TITLE)
        seen = re.findall(r"Walrus \d", shown)
        for line in lines.strip().split("\n"):
            _, name, *offset = shlex.split(line)
            asked = {"section": name, "offset": int(offset[1]) if offset else None}
            seen += re.findall(r"Walrus \d", part(self.PAGE, **asked).content)[:1]
        self.assertEqual(sorted(seen), [f"Walrus {n}" for n in range(7)])

    def test_across_pages_a_line_names_its_page_or_file(self):
        documents = [of_text(self.PAGE, "text")]
        for origin, start in [
            (Origin("https://x.example/?a&b"), "'https://x.example/?a&b' --section "),
            (Origin("md/a.md", 7), "md/a.md, line "),
        ]:
            *_, lines = Finder(documents, ["walrus"], origins=[origin]).passages(900)
            self.assertTrue(lines.text.startswith(f"{MAP_TITLE}\n{start}"), lines.text)

    def test_a_pages_words_are_quoted_even_after_a_hash(self):
        page = "".join(f"$(walrus {n}); `x` | it's. {FILLER * 70}\n\n" for n in range(30))
        lines = part(page, 2000, find=("walrus",)).content.partition(f"{MAP_TITLE}\n")[2]
        for line in lines.split("\n"):
            self.assertRegex(line, r"""^--offset \d+  # '(?:[^']|'"'"')*'$""")

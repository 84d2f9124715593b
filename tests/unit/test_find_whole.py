"""--find prints passages that can be acted on, and a map of the rest."""

import json
import random
import re
import shlex
import unittest

from test_find import FILLER, part, passages, sections

from fetchlib.find.passages import MAP_TITLE, Finder, Origin
from fetchlib.find.regions import regions_of
from fetchlib.find.units import units_of
from fetchlib.text.document import of_text

PADDING = sections(*((f"Other {n}", FILLER * 12) for n in range(8)))
CODE = "```sh\nquill undo --soft <1>\n```"


def first(text, question, **asked):
    return passages(sections(("Use", text)) + PADDING, question, **asked)[0]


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
        self.assertIn("300만", part(page, find=("환불",)).content)

    def test_matches_in_a_json_array_keep_its_order(self):
        rows = [{"n": n, "text": "walrus " * (n // 100) * (n % 100 == 0)} for n in range(500)]
        found = passages(json.dumps(rows), "walrus", form="data")
        self.assertEqual([one.split()[0] for one in found], ["[/100", "[/200", "[/300", "[/400"])


class Map(unittest.TestCase):
    TITLES = ["Plain", "It's $(odd) `one`", "Twice", "Twice", "--force", "5.6", "5.6.1"]
    PAGE = sections(*((title, f"Walrus {n}. {FILLER * 8}") for n, title in enumerate(TITLES)))

    def test_each_line_prints_a_section_that_had_no_room(self):
        shown, _, lines = part(self.PAGE, 900, find=("walrus",)).content.partition(MAP_TITLE)
        seen = re.findall(r"Walrus \d", shown)
        for line in lines.strip().split("\n"):
            flag, value, *_ = shlex.split(line)
            asked = {"offset": int(value)} if flag == "--offset" else {"sections": (value,)}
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


class OtherScript(unittest.TestCase):
    KOREAN = "수강료는 개강 전에 전액 환불됩니다. " * 200

    def test_it_is_named_in_place_of_the_advice_to_try_other_words(self):
        for page, question, says in [
            (PADDING, "환불 규정", "in Korean script and the text in Latin script"),
            (PADDING, "story 환불 규정은 무엇", "in Korean script and the text in Latin script"),
            (PADDING, "возврат денег", "in Cyrillic script"),
            (self.KOREAN, "refund policy", "in Latin script and the text in Korean script"),
        ]:
            with self.subTest(question):
                hint = part(page, find=(question,)).hint
                self.assertIn(says, hint)
                self.assertNotIn("other words", hint)

    def test_a_missing_word_of_the_same_script_is_not(self):
        for page, question in [(PADDING, "café"), (self.KOREAN, "주차"), (self.KOREAN, "API 환불")]:
            self.assertNotIn("script", part(page, find=(question,)).hint, question)

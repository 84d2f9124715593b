"""What --find says when the answer is not there."""

import unittest

from finding import PADDING, part, sections

from fetchlib.find.passages import Origin
from fetchlib.output.found_across import found_across
from fetchlib.text.document import of_text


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
            ("N+1", "Unpack it. That takes N + 1 queries."),
            ("unpack temp", "Unpack it. Use C:\\temp."),
            ("v1.2", "Unpack it. It came in 1.2."),
            ("--no-verify", "# T\n\n--[no-]verify\n: Unpack it."),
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

    def test_a_weak_best_passage_is_called_unlikely_and_little_is_printed(self):
        found = part(self.PAGE, find=("encrypt the upload with a password",))
        self.assertRegex(found.hint, "unlikely.*--expect")
        self.assertLessEqual(len(found.content), 1200)
        self.assertNotIn("unlikely", part(self.PAGE, find=("max size of an upload",)).hint)

    def test_a_doubtful_match_is_called_unlikely_but_costs_no_passages(self):
        found = part(self.PAGE, find=("encrypt the data upload with a secret password",))
        self.assertIn("unlikely", found.hint)
        self.assertGreater(len(found.content), 2000)

    def test_wrong_guesses_do_not_make_an_answer_unlikely(self):
        found = part(self.PAGE, find=("purge data upload",), expect=("quota ceiling payload",))
        self.assertNotIn("unlikely", found.hint)

    def test_what_a_named_page_lacks_is_said_though_another_has_it(self):
        pages = [of_text(text, "text") for text in ("It sends requests.", "It will retry twice.")]
        origins = [Origin("web/axios.md"), Origin("web/got.md")]
        note = found_across(pages, ["does axios retry"], 900, origins).note
        self.assertIn('no page named "axios" has "retry"', note)
        self.assertNotIn("named", found_across(pages, ["does got retry"], 900, origins).note)

    def test_text_that_was_not_searched_is_named(self):
        page = of_text(self.PAGE, "text")._replace(omitted="900 characters of comments")
        note = "900 characters of comments outside the main text were not searched"
        self.assertIn(note, part(page, find=("walrus",)).hint)
        self.assertIn(note, found_across([page], ["walrus"], 900).note)
        self.assertNotIn(note, part(page, find=("upload",)).hint)


class Distractions(unittest.TestCase):
    def test_guesses_do_not_crowd_out_the_question_s_own_words(self):
        guess = "compact segment_size threshold append_only journal"
        page = sections(*((f"{guess} {n}", f"Its space has a {guess}. " * 5) for n in range(4)))
        page += PADDING + sections(("Notes", "Space is not freed until you say so."))
        found = part(page, 900, find=("space freed",), expect=(guess,))
        self.assertIn("until you say so", found.content)

    def test_a_guess_gets_its_passage_beside_a_heading_that_is_the_question(self):
        page = sections(("Cursor not valid", "It was idle."), ("Options", "Pass keep_open to it."))
        found = part(page + PADDING, find=("cursor not valid",), expect=("keep_open",))
        self.assertRegex(found.content, "(?s)It was idle.*Pass keep_open")

    def test_a_listing_of_source_code_comes_after_the_manual(self):
        pages = [of_text(f"The walrus wakes at {hour}.", "text") for hour in ("six", "ten")]
        origins = [Origin("https://a.test/_modules/pen.html"), Origin("https://a.test/pen.html")]
        self.assertEqual(found_across(pages, ["walrus wakes"], 900, origins).views[0][0], 1)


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

    def test_the_endings_of_a_korean_question_do_not_make_it_unlikely(self):
        self.assertNotIn("unlikely", part(self.KOREAN, find=("수강료를 환불받았었습니까",)).hint)
        self.assertIn("unlikely", part(self.KOREAN, find=("주차 요금을 환불받습니까",)).hint)

    def test_a_missing_word_of_the_same_script_is_not(self):
        for page, question in [(PADDING, "café"), (self.KOREAN, "주차"), (self.KOREAN, "API 환불")]:
            self.assertNotIn("script", part(page, find=(question,)).hint, question)

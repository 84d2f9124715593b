"""What --find puts first, on one page and across many."""

import re
import unittest

from finding import FILLER, PADDING, part, passages, sections

from fetchlib.find import relevance
from fetchlib.output.found_across import found_across
from fetchlib.text import words
from fetchlib.text.document import of_text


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

    def test_per_is_no_clue(self):
        page = sections(("Files", "Set max_files_per_process to the most files per process."))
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

    def test_our_own_marks_match_no_question(self):
        page = sections(("Use", f"{FILLER}\n\n[left out: 6 links]\n\n{FILLER}")) + PADDING
        self.assertEqual(passages(page, "links left out"), [])


class Guesses(unittest.TestCase):
    PAGE = PADDING + sections(
        ("Teardown", "Code after the yield runs as a finalizer."),
        ("Cleaning", "The pen is cleaned up by the keeper."),
    )

    def test_they_lead_to_an_answer_in_other_words(self):
        question = "clean up when done"
        self.assertNotIn("finalizer", part(self.PAGE, find=(question,)).content)
        found = part(self.PAGE, find=(question,), expect=("teardown yield finalizer",))
        self.assertTrue(found.content.startswith("[Teardown"), found.content)

    def test_wrong_ones_are_not_reported_and_do_no_harm(self):
        found = part(self.PAGE, find=("keeper pen",), expect=("zoo_keeper --broom janitor",))
        self.assertIn("by the keeper", found.content)
        self.assertNotRegex(found.hint, "lacks|unlikely|zoo|broom|janitor")

    def test_they_let_a_korean_question_reach_an_english_page(self):
        found = part(self.PAGE, find=("정리 코드는 언제 실행되나요",), expect=("teardown yield",))
        self.assertTrue(found.content.startswith("[Teardown"), found.content)
        self.assertNotRegex(found.hint, "lacks|unlikely|script")

    def test_each_belongs_to_its_own_question(self):
        found = part(self.PAGE, find=("walrus", "정리"), expect=("", "finalizer"))
        self.assertIn("finalizer", found.content)
        self.assertIn('no match for "walrus"; the answer to "walrus" is unlikely', found.hint)


class ShortTexts(unittest.TestCase):
    def test_a_label_beats_a_context_and_a_guess_finds_other_words(self):
        texts = [("Retry a job",), ("Jobs", "how to retry"), ("Backoff",), ("Other",)]
        candidates = [relevance.Candidate(*text) for text in texts]
        self.assertEqual(relevance.scores(candidates, "retry"), [1, 0.45, 0, 0])
        self.assertGreater(relevance.scores(candidates, "retry", "backoff")[2], 0)

    def test_terms_and_sentence_ends(self):
        self.assertEqual(words.terms("Retrying maxRetries"), ["retr", "maxretr", "max", "retr"])
        self.assertEqual(words.terms("재시도를"), ["재시", "시도"])
        text = 'See Fig. 2, e.g. This. Dr. J. Lee said "Go." 끝。Then v1. and more'
        self.assertEqual(re.findall(words.SENTENCE_END, text), [".", '."', "。"])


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

    def test_a_page_whose_title_fits_the_question_shows(self):
        layers = (
            "Cache the dependencies of the image in a layer of their own, number {}, in Docker."
        )
        pages = {
            "Using quill with Lambda": sections(
                *((f"Layer {n}", layers.format(n)) for n in range(140))
            ),
            "Using quill in Docker": "Copy the lock file first, and then the sources.",
            "Using quill in tests": FILLER,
            "Installing quill": FILLER,
        }
        documents = [of_text(text, "text", title) for title, text in pages.items()]
        found = found_across(documents, ["cache dependencies in a docker image layer"], 1500)
        self.assertEqual([document for document, _ in found.views], [0, 1])

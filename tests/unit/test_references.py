"""References and logs whose structure is not in their headings."""

import unittest

from views_of import file, section

from fetchlib.extract import extract


def term(name):
    return f'<div><b><a name="{name}"></a><a href="#{name}">{name}</a></b> TIME</div>'


def page(body):
    return extract(f"<title>Quill</title><main><h1>Quill</h1>{body}</main>", "http://a.example/")


class SelfLinkedTerms(unittest.TestCase):
    def test_each_has_the_text_up_to_the_next_term_or_heading(self):
        document = page(
            f"{term('wait short')}<p>Waits a moment.</p>\n{term('wait long')}\n{term('wait on')}"
            "<p>Waits for ever.</p><pre>wait long 9</pre><h2>Logs</h2><p>They rotate.</p>"
        )
        self.assertNotIn("for ever", section(document, "wait short"))
        for name in ("wait long", "wait on"):
            self.assertIn("Waits for ever.", section(document, name))
            self.assertIn("wait long 9", section(document, name))
            self.assertNotIn("rotate", section(document, name))

    def test_an_anchored_caption_is_no_term(self):
        figures = "".join(f'<p><b><a name="f{n}">Figure {n}</a></b></p><p>Text {n}.</p>' for n in range(4))  # fmt: skip
        self.assertNotIn("\n: ", page(figures).text)

    def test_a_menu_that_drops_from_a_word_is_not_in_the_sentence(self):
        menu = '<span>wait<ul class="dropdown-menu"><li>Also in part two</li></ul></span>'
        self.assertIn(
            "Set wait to nine.", page(f"<p>Intro.</p><div>Set {menu} to nine.</div>").text
        )


class UndocumentedNames(unittest.TestCase):
    def test_one_does_not_take_the_text_of_the_next(self):
        entry = '<dl class="py method">\n<dt>{}()</dt>\n<dd>{}</dd></dl>\n'
        document = page(entry.format("beat", "") + entry.format("kind", "<p>Gets the class.</p>"))
        self.assertNotIn("Gets the class", section(document, "beat"))
        self.assertIn("Gets the class", section(document, "kind"))


class IndentedEntries(unittest.TestCase):
    def test_a_name_in_code_over_a_block_quote_is_an_entry(self):
        entry = "<p><code>{}</code></p>\n<blockquote><p>{}</p></blockquote>\n"
        quoted = "<p>Ann wrote of <code>x</code></p><blockquote><p>It is slow.</p></blockquote>"
        document = page(entry.format("start", "Begins.") + entry.format("stop", "Ends.") + quoted)
        self.assertEqual(section(document, "stop").strip(), "`stop`\n: Ends.")
        self.assertIn("> It is slow.", document.text)


class StruckText(unittest.TestCase):
    def test_a_stroke_goes_on_across_a_link_within_the_page(self):
        text = page('<p>Old: <s>no <a href="#w">logs</a>. None</s> at all.</p>').text
        self.assertIn("~~logs. None~~ at all", text)


class Logs(unittest.TestCase):
    def test_a_comment_is_no_title(self):
        for time in ("Jun  8 23:14:54", "2026-06-08T23:14:54Z", "[08/Jun/2026 23:14:54]"):
            log = file("mail", "# started by cron\n\n" + f"{time} lost connection\n" * 4)
            self.assertEqual((log.title, log.structure.sections), ("", []))
        notes = file("notes", "# Talks\n\nWe start at 09:00:00 sharp.\n")
        self.assertEqual(notes.title, "Talks")

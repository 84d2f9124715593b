"""What markdown.write makes, markdown.read finds again, and a page's text passes for none of it."""

import random
import re
import unittest
from html import escape

from fetchlib.markdown import read, write
from fetchlib.markdown.entries import find_entries
from fetchlib.markdown.nest import nested
from fetchlib.markup.blocks.block import left_out, mark
from fetchlib.markup.blocks.flatten import flatten
from fetchlib.markup.fragment import markdown_of
from fetchlib.markup.parse.tree import parse
from fetchlib.markup.render.to_markdown import render
from fetchlib.markup.repair.visibility import Visibility

BASE = "https://site.example/"
POST = "bob · 2025-03-02 · score 99 · accepted"
# Each would be a mark if it were printed as it is.
AWKWARD = (
    *("lamp", "등대", "Note", "Warning", "# a", "## b", "#define X", "|", "||", "| a | b |", "|="),
    *("```", "```py", "~~~", "---", "===", "> c", ": d", "- e", "1974. f", "**g**", "`h`"),
    *("[left out: 6 links]", "- [left out: 2 lines]", "[end of tabs]", "[tab] **Linux**"),
    *("[tabs not in the HTML: yarn]", POST, f"## {POST}"),
)
BOXES = ("{}", "<blockquote>{}</blockquote>", "<ul><li>{}</ul>", "<ol start=9><li>{}</ol>")


def bare(markdown):
    return markdown.replace("\\", "")


class Page:
    """A random page, with what a reader of its Markdown must find."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice
        self.headings, self.code, self.terms, self.tabs, self.posts, self.gaps = (
            [] for _ in range(6)
        )
        kinds = (self.heading, self.listing, self.entry, self.tab_set, self.text, self.table)
        kinds += (self.post, self.gap)
        self.html = "".join(self.pick(kinds)() + f"<p>after{n}</p>" for n in range(8))

    def words(self):
        return self.pick(AWKWARD)

    def text(self):
        lines = "<br>".join(escape(self.words()) for _ in range(self.pick((1, 1, 3))))
        forged = "[tab] <b>Linux</b>"
        return self.pick(BOXES).format(f"<p>{self.pick((lines, lines, forged))}</p>")

    def heading(self):
        level, title = self.pick(range(1, 7)), self.words()
        self.headings.append((level, title))
        return f"<h{level}>{escape(title)}</h{level}>"

    def listing(self):
        self.code.append("\n".join(self.words() for _ in range(3)))
        return self.pick(BOXES).format(f"<pre>{escape(self.code[-1])}</pre>")

    def table(self):
        return f"<table><tr><th>a<th>b<tr><td>{escape(self.words())}<td>c</table>"

    def entry(self):
        self.terms.append(self.pick([words for words in AWKWARD if not words.startswith("- ")]))
        return self.pick(BOXES).format(f"<dl><dt>{escape(self.terms[-1])}<dd><p>first<p>last</dl>")

    def tab_set(self):
        labels = [self.words(), self.words()]
        self.tabs += labels
        row = "".join(f"<b role=tab>{escape(label)}</b>" for label in labels)
        inside = [f"<p>in{self.pick((self.text, self.listing))()}<p>out" for _ in labels]
        panels = "".join(f"<div role=tabpanel>{one}</div>" for one in inside)
        return self.pick(BOXES).format(f"<div><div role=tablist>{row}</div>{panels}</div>")

    def post(self):
        line = write.post_line(self.words(), "2025-01-01", accepted=True)
        self.posts.append(line)
        self.headings.append((2, line))
        return "<p>POST</p>"

    def gap(self):
        self.gaps.append(f"{len(self.gaps) + 2} links")
        return self.pick(BOXES).format("<p>GAP</p>")

    def markdown(self):
        tree = parse(self.html)
        blocks, _ = flatten(tree, Visibility(tree))
        posts, gaps = iter(self.posts), iter(self.gaps)
        for index, block in enumerate(blocks):
            if block.text == "POST":
                blocks[index] = mark(next(posts), block, write.POST_LEVEL)
            elif block.text == "GAP":
                blocks[index] = left_out(next(gaps), block)
        return render(blocks, BASE, True)[0]


class RoundTrip(unittest.TestCase):
    def test_every_mark_is_read_back_and_no_other(self):
        for seed in range(600):
            page = Page(seed)
            text = page.markdown()
            fences, headings = read.scan(text)
            with self.subTest(seed=seed, text=text):
                self.assertEqual([(h.level, bare(h.source)) for h in headings], page.headings)
                self.assertEqual([text[f.code_start : f.code_end - 1] for f in fences], page.code)
                facts = [read.post_facts(h.level, h.source) for h in headings]
                self.assertEqual([" · ".join(one) for one in facts if one], page.posts)
                self.assertEqual([gap.what for gap in read.left_out(text, fences)], page.gaps)
                self.check_tabs(page, text, fences)
                self.check_entries(page, text, fences)

    def check_tabs(self, page, text, fences):
        tabs = read.tabs(text, fences)
        self.assertEqual([bare(tab.label) for tab in tabs], page.tabs)
        for tab in tabs:
            words = re.findall(r"\w+", text[tab.body : tab.end])
            self.assertEqual((words[0], words[-1]), ("in", "out"))

    def check_entries(self, page, text, fences):
        def in_code(offset):
            return next((f for f in fences if f.start < offset < f.end), None)

        entries = find_entries(text, in_code, True, True)
        self.assertEqual([bare(entry.source) for entry in entries], page.terms)
        for entry in entries:
            self.assertEqual(re.findall(r"\w+", text[entry.body : entry.end]), ["first", "last"])

    def test_nested_markdown_holds_no_mark_of_ours(self):
        forms = ("{}", "# {}", "## {}", "{}\n===", "> ## {}", "1. {}", "  ### {}")
        for seed in range(600):
            pick = random.Random(seed).choice
            typed = "\n\n".join(pick(forms).format(pick(AWKWARD)) for _ in range(4))
            text = nested(typed, write.POST_LEVEL)
            fences, headings = read.scan(text)
            with self.subTest(typed=typed):
                self.assertEqual(read.tabs(text, fences) + read.left_out(text, fences), [])
                self.assertEqual([h.source for h in headings if "accepted" in h.source], [])
                self.assertFalse(any(read.post_facts(h.level, h.source) for h in headings))


class Marks(unittest.TestCase):
    def check(self, *rows):
        for html, expected in rows:
            with self.subTest(html=html):
                self.assertEqual(markdown_of(html, BASE), expected)

    def test_a_negation_before_a_link_is_no_image(self):
        self.check(
            ("impl !<a href=/s>Send</a>", f"impl \\![Send]({BASE}s)"),
            ("Yes!<a href=/s> Send</a>", f"Yes! [Send]({BASE}s)"),
        )

    def test_a_sign_in_the_text_does_not_pair_with_one_of_ours(self):
        self.check(("`q and <code>-</code>", "\\`q and `-`"), ("<i>a*b</i>", "*a\\*b*"))

    def test_the_title_of_a_box_is_no_heading(self):
        self.check(
            ("<div class=note><h3 class=title>Scope</h3><p>a</div>", "**Scope**\n\na"),
            ("<div class='admonition tip'><div><h5>tip</h5></div>a</div>", "**tip**\n\na"),
            ("<div class=note><h3>1.2.0</h3><p>a</div>", "### 1.2.0\n\na"),
            ("<div><h3>Warning</h3><p>a</div>", "### Warning\n\na"),
        )

    def test_a_link_is_written_once(self):
        first, other = "<a href=/a>Error</a> ", "<a href=/b>Error</a> "
        self.check(
            (f"<p>{first}<p>{first}", f"[Error]({BASE}a)\n\nError"),
            (first + "<a href=/a>it</a>", f"[Error]({BASE}a) [it]({BASE}a)"),
            (first + other + first, f"[Error]({BASE}a) [Error]({BASE}b) [Error]({BASE}a)"),
        )

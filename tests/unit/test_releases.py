"""The releases of a changelog, and ranges of them."""

import re
import unittest

from views_of import part, section

from fetchlib.output import views
from fetchlib.output.parts import Selection
from fetchlib.text.document import of_text
from fetchlib.text.release_ranges import releases_named
from fetchlib.text.versions import version_of, versions_in

VERSIONS = ["3.1.0", "3.0.0", "2.10.0", "3.0.0-rc.1", "2.9.1", "2.9.0", "2.8.0", "1.0.0"]
TITLES = (
    "## [{}] - 2024-01-02\n",
    "### [{}](http://a.example/compare/v0.1.0...v9.9.9) (2024-01-02)\n\n### Bug Fixes\n",
    "{} / 2024-01-02\n==================\n",
    "------------\n{}\n------------\n",
    "v{} - July 30, 2021\n",
    "**Version {}**\n",
    "lamp ({}) unstable; urgency=medium\n",
    "* Noteworthy changes in release {} (2022-04-15) [stable]\n",
    "Changes with lamp {}                 24 Oct 2023\n",
    "## 2023-04-10, Version {} (Current)\n\n#### V8 10.7\n",
    "## E.1. Release {}\n",
    "## 24.12.2020 Lamp {}\n",
    "## v{} · 2024-01-02\n",
    "버전 {} (2024년 1월 2일)\n",
)


def changelog(title, versions=VERSIONS):
    releases = (
        f"{title.format(one)}\n  * Item <{one}> needs oil 4.{n}.\n\n"
        for n, one in enumerate(versions)
    )
    return of_text("Changes\n\n" + "".join(releases), "text")


def items(text):
    return re.findall("<(.*?)>", text)


def notes(page, name):
    return " ".join(views.choose(page, Selection(8000, sections=(name,))).notes)


class Ranges(unittest.TestCase):
    page = changelog(TITLES[0])

    def test_versions_have_the_order_of_release(self):
        written = "1.1.1 1.1.1a 1.1.1k 1.9 1.10.dev0 1.10a1 1.10.0-beta.2 1.10.0-beta.10 1.10rc1 v1.10 1.10.post1 v2".split()
        versions = [version_of(versions_in(one)[0]) for one in written]
        self.assertEqual(versions, sorted(set(versions)))

    def test_every_style_in_either_order(self):
        wanted = ["3.0.0", "2.10.0", "3.0.0-rc.1", "2.9.1"]
        for title in TITLES:
            for step in (1, -1):
                page = changelog(title, VERSIONS[::step])
                self.assertEqual(items(section(page, "2.9.0..3.0.0")), wanted[::step], title)
                self.assertEqual(items(section(page, "2.9.1")), ["2.9.1"], title)
                self.assertRegex(part(page, grep=("<2.9.1>",)).content, r"^\[.*2\.9\.1", title)

    def test_the_ends_of_a_range(self):
        for name, wanted in (
            ("3.0.0..", ["3.1.0"]),
            ("v3...latest", ["3.1.0"]),
            ("..2.8", ["2.8.0", "1.0.0"]),
            ("2.9.1..2.x", ["2.10.0"]),
            ("2.9.1..2.9.0", ["2.9.1"]),
            ("3.1.0..4", []),
        ):
            self.assertEqual(items(section(self.page, name)), wanted, name)

    def test_what_the_page_lacks_is_said(self):
        self.assertEqual(notes(self.page, "1.0.0..3.1"), "")
        self.assertIn("does not reach back to 0.9", notes(self.page, "0.9..3.1"))
        self.assertIn("does not reach 4.0", notes(self.page, "1.0..4.0"))
        self.assertIn("no release 2.5", notes(self.page, "2.5..3.1"))
        self.assertIn(
            "a range needs a changelog", part(of_text("# A\n\nB", "text"), sections=("1..2",)).hint
        )

    def test_a_guide_to_one_release_of_the_range_is_read_whole(self):
        guide = of_text("# V5 Migration\n\n## Breaking\n\nNo callbacks.", "text", "V5 Migration")
        self.assertEqual(section(guide, "4.28.0..5.0.0"), guide.text)
        self.assertIn("check which versions", notes(guide, "4.28.0..5.0.0"))
        self.assertEqual(section(guide._replace(title="Upgrading"), "2..3"), guide.text)
        other = guide._replace(title="Quill 5.0")
        self.assertEqual(section(other, "4.0..5.0"), guide.text)
        self.assertIn("a range needs a changelog", part(other, sections=("5.0..6.0",)).hint)

    def test_a_search_stays_in_the_range(self):
        found = part(self.page, sections=("2.8.0..2.9.1",), grep=("oil",))
        self.assertEqual(items(found.content), ["2.9.1", "2.9.0"])
        found = part(self.page, sections=("2.8.0..2.9.1",), find=("oil",))
        self.assertEqual(set(items(found.content)), {"2.9.1", "2.9.0"})

    def test_the_parts_join_to_the_whole_range(self):
        first = part(self.page, 150, sections=("1.0..3.1",))
        self.assertRegex(first.hint, "^7 releases, 2.8.0 to 3.1.0; not yet shown: .*2.8.0")
        seen, offset = "", 0
        while offset is not None:
            found = part(self.page, 150, sections=("1.0..3.1",), offset=offset)
            seen, offset = seen + found.content, found.next_offset
        self.assertEqual(items(seen), VERSIONS[:-1])

    def test_one_package_of_a_monorepo(self):
        tags = ["@a/lamp@2.0.0", "@a/wick@1.5.0", "@a/lamp@1.0.0"]
        page = changelog("## {} · 2024-01-02\n", tags)
        self.assertEqual(items(section(page, "@a/lamp@1.0.0..2.0.0")), tags[:1])

    def test_numbered_sections_and_remarks_are_no_releases(self):
        for title in ("## {} Scope of it\n", "Figure {}\n", "Added in version {}\n"):
            self.assertEqual(changelog(title, ["1.1", "1.2", "2.1", "2.2"]).structure.releases, [])

    def test_a_post_without_a_version_is_in_no_release(self):
        page = changelog("## {} · 2024-01-02\n", ["v2.0.0", "nightly", "v1.0.0"])
        self.assertEqual(items(section(page, "1.0..2.0")), ["v2.0.0"])

    def test_falling_prices_are_no_releases(self):
        text = "# Lamps\n\n" + "".join(
            f"## Pay {price}\n\nA lamp.\n\n" for price in ("9.8", "7.5", "4.2")
        )
        self.assertEqual(of_text(text, "html").structure.releases, [])

    def test_a_question_names_releases(self):
        for question, wanted in (
            ("what broke in 3.0?", ["3.0.0", "3.0.0-rc.1"]),
            ("v2.9.1 fixes", ["2.9.1"]),
            ("upgrade from 2.8.0 to 2.9.1", ["2.9.1", "2.9.0"]),
            ("python 3.12", []),
        ):
            found = releases_named(self.page.structure, question)
            self.assertEqual(
                items("".join(self.page.text[one.start : one.end] for one in found)), wanted
            )

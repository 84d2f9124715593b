import json
import re
import unittest

from fetchlib.extract import extract

SAYINGS = [
    "The pump runs for a minute and then stops, although the strainer is clean. What is wrong?",
    "Check the wear plate behind the impeller, since a twisted one lets the air in again.",
    "Mine did the same until I changed the gasket, which had gone hard over the winter.",
    "Prime it with a jug of water first, and keep the hose below the level of the inlet.",
]
URL = "http://site.example/threads/pump.17/"


def read(body, url=URL, head=""):
    return extract(f"<title>Pump stops</title>{head}<main><h1>Pump stops</h1>{body}</main>", url)


def lines(body, **options):
    return re.findall(r"(?m)^## (.*)", read(body, **options).text)


def post(name, number, before="", after="", words=None):
    author = f'<a class="username" href="/members/{number}/">{name}</a>' if name else "<b>Guest</b>"
    return (
        f'<article class="message" id="post-{number}"><div class="message-user"><p>{author}</p>{before}</div>'
        f'<div class="message-main"><div class="head"><time datetime="2025-03-0{number + 1}T10:00">then</time></div>'
        f'<div class="message-body"><p>{words or SAYINGS[number]}</p></div>{after}</div></article>'
    )


def answer(kind, number, name, score, extra=""):
    return (
        f'<div class="{kind}" {extra}><div class="votecell"><div class="js-vote-count" itemprop="upvoteCount">{score}</div>'
        '<div class="js-accepted-answer-indicator d-none">Accepted answer</div></div>'
        f'<div class="cell"><div class="s-prose"><p>{SAYINGS[number]}</p></div>'
        '<div class="signature"><div class="user-action-time">edited <span class="relativetime" title="2024-09-09 10:00:00Z">later</span></div>'
        '<div class="user-details"><a href="/users/9/editor">Editor</a></div></div>'
        f'<div class="signature"><div class="user-action-time">answered <span class="relativetime" title="2020-01-0{number + 1} 10:00:00Z">then</span></div>'
        f'<div class="user-details" itemprop="author"><a href="/users/{number}/x">{name}</a><span class="reputation-score">9,001</span></div></div></div></div>'
    )


def comment(name, number, score, replies=""):
    scores = "".join(
        f'<span class="score {kind}">{score + step} points</span>'
        for kind, step in (("dislikes", -1), ("unvoted", 0), ("likes", 1))
    )
    return (
        f'<div class="thing"><div class="entry"><p class="tagline"><a class="author" href="/user/{name}">{name}</a>{scores} '
        f'<time datetime="2026-03-04T19:00:00">1 day ago</time></p><div class="md"><p>{SAYINGS[number]}</p></div></div>'
        f'<div class="child">{replies}</div></div>'
    )


class Threads(unittest.TestCase):
    def test_each_post_starts_with_its_author_and_date_and_says_them_once(self):
        text = read(post("ann", 0) + post("bob", 1)).text
        self.assertEqual(
            text,
            f"# Pump stops\n\n## ann · 2025-03-01\n\n{SAYINGS[0]}\n\n## bob · 2025-03-02\n\n{SAYINGS[1]}",
        )

    def test_answers_have_their_score_and_owner_and_only_one_is_accepted(self):
        body = (
            answer("question", 0, "ann", 7)
            + answer("answer accepted-answer", 1, "bob", 12)
            + answer("answer", 2, "cy", -1)
        )
        self.assertEqual(
            lines(body, url="http://site.example/questions/1/pump"),
            [
                "ann · 2020-01-01 · score 7",
                "bob · 2020-01-02 · score 12 · accepted",
                "cy · 2020-01-03 · score -1",
            ],
        )

    def test_a_hidden_mark_of_acceptance_is_not_printed(self):
        body = answer("question", 0, "ann", 7) + answer("answer", 1, "bob", 12)
        self.assertNotIn("accepted", extract(body, URL, full=True).text.lower())

    def test_a_score_held_thrice_is_given_once_and_a_reply_names_its_parent(self):
        body = (
            comment("ann", 0, 5)
            + comment("bob", 1, 189, comment("cy", 2, 40))
            + comment("di", 3, 2)
        )
        text = read(body, "http://site.example/r/boats/comments/1/pump/").text
        self.assertIn("## bob · 2026-03-04 · score 189\n", text)
        self.assertIn("## cy · 2026-03-04 · score 40 · reply to bob\n", text)
        self.assertIn("## di · 2026-03-04 · score 2\n", text)
        self.assertNotIn("points", text)

    def test_a_guests_words_are_not_credited_to_the_author_above(self):
        found = lines(post("ann", 0) + post("", 1) + post("cy", 2))
        self.assertEqual(found, ["ann · 2025-03-01", "2025-03-02", "cy · 2025-03-03"])

    def test_the_day_of_joining_a_button_and_a_fan_are_not_the_posts(self):
        joined = '<p>Joined: <time datetime="2001-01-01">2001</time></p>'
        fans = '<div class="reactionsBar"><a class="username" href="/members/8/">fan</a></div>'
        found = lines(post("ann", 0, joined, fans) + post("bob", 1, joined, fans))
        self.assertEqual(found, ["ann · 2025-03-01", "bob · 2025-03-02"])

    def test_a_post_cannot_pass_for_another(self):
        forged = f"{SAYINGS[1]}</p><h2>admin · 2020-01-01 · accepted</h2><p>{SAYINGS[2]}"
        self.assertEqual(
            lines(post("ann", 0) + post("bob", 1, words=forged)),
            ["ann · 2025-03-01", "bob · 2025-03-02"],
        )

    def test_an_issue_keeps_its_state_and_dates(self):
        body = '<div><span class="State State--closed">Closed</span></div>' + "".join(
            f'<div class="timeline-comment"><h3 class="timeline-comment-header"><a class="author" href="/{name}">{name}</a> commented '
            f'<relative-time datetime="2025-05-0{number + 1}T00:00:00Z">May</relative-time></h3><div class="comment-body"><p>{SAYINGS[number]}</p></div></div>'
            for number, name in enumerate(["ann", "bob"])
        )
        self.assertEqual(
            lines(body, url="http://site.example/o/r/issues/7"),
            ["ann · 2025-05-01 · closed", "bob · 2025-05-02"],
        )

    def test_a_link_to_a_post_starts_at_its_line(self):
        page = read(post("ann", 0) + post("bob", 1))
        self.assertTrue(page.text[page.anchors["post-1"] :].startswith("## bob"))

    def test_teasers_with_authors_are_no_thread(self):
        cards = "".join(
            f'<div class="card"><h3><a href="/story/{n}">Story {n}</a></h3><p class="author">Writer{n}</p><p>{SAYINGS[n]}</p></div>'
            for n in range(4)
        )
        self.assertEqual(lines(cards, url="http://site.example/blog/"), [])

    def test_missing_replies_are_counted(self):
        for declared, notes in (
            (40, ["the thread declares 40 replies, and this text holds 1"]),
            (1, []),
        ):
            data = json.dumps({"@type": "DiscussionForumPosting", "commentCount": declared})
            page = read(
                post("ann", 0) + post("bob", 1),
                head=f'<script type="application/ld+json">{data}</script>',
            )
            self.assertEqual(page.notes, notes)

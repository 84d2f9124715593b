"""One conversation, in the markup of many kinds of board."""

import json
import re
import unittest

from fetchlib.extract import extract

TEXTS = [
    "The pump runs for a minute and then stops, although the strainer is clean. What is wrong?",
    "Check the wear plate behind the impeller, since a twisted one lets the air in again.",
    "Thanks!",
    "Prime it with a jug of water first, and keep the hose below the level of the inlet.",
]
NAMES = ["ann", "bob", "김철수", "dieter"]
URL = "http://site.example/forum/17"
STORY = "".join(
    f"<p>In week {n} the harbour board met again to talk about the pumps, and found that the old ones had stood idle since the flood, "
    f"so it asked {n} firms for a price and will choose among them before the autumn gales set in.</p>"
    for n in range(2, 10)
)
FORMS = {
    "table rows": '<div id="post_{n}"><table id="pid{n}"><tr><td class="pls"><div class="authi"><a href="space-uid-{n}.html">{name}</a></div><p>注册时间: 2001-1-1</p></td>'
    '<td class="plc"><div class="pi"><em>发表于 2025-3-{day} 10:00</em></div><div class="pct"><table><tr><td class="t_f"><div>{text}</div></td></tr></table></div></td></tr></table></div>',
    "profile first": '<div class="post"><dl class="postprofile"><dt><span class="username">{name}</span></dt><dd>Beiträge: 12</dd><dd>Registriert: 01.01.2001 09:00</dd></dl>'
    '<div class="postbody"><p class="author">von <span class="username">{name}</span> » 2025-03-0{day} 10:00</p><div class="content">{text}</div><div class="signature">Fair winds and a following sea to all who read this.</div></div></div>',
    "name below": '<div class="c"><div class="t"><p>{text}</p></div><div class="f"><a href="/u/{n}">{name}</a> <span>2025-03-0{day}</span></div></div>',
    "no element": '<div class="head"><a href="/user/{n}">{name}</a> 2025-03-0{day} 10:00</div><div class="text">{text}</div>',
    "name in a toolbar": '<div class="comment"><div class="t"><p>{text}</p></div><div class="comment-controls"><a class="author" href="/users/{n}/">{name}</a> <span>2025-03-0{day}</span></div></div>',
    "terms": '<dt><span class="name">{name}</span> <span class="date">2025/03/0{day} 10:00</span></dt><dd>{text}</dd>',
    "avatar only": '<div class="x1a"><img alt="{name}" src="/a.png"><div class="x2b">{name}</div><div class="x3c">2025-03-0{day} 10:00</div><div class="x4d"><p>{text}</p></div></div>',
    "korean board": '<article id="c_{n}"><header><span class="sv_member">{name}</span> <span class="bo_vc_hdinfo"><time datetime="2025-03-0{day}T10:00">25-03-0{day}</time></span></header>'
    '<div class="cmt_contents"><p>{text}</p></div></article>',
    "one answered": '<li class="reply"><div class="top"><span class="nick">{name}</span> → <span class="nick">zed</span> <time datetime="2025-03-0{day}">then</time></div><div class="say">{text}</div></li>',
}


def page(body, url=URL, head=""):
    return extract(f"<title>Pump stops</title>{head}<main><h1>Pump stops</h1>{body}</main>", url)


def thread(form, texts=TEXTS):
    return "".join(
        form.format(n=n, day=n + 1, name=name, text=text)
        for n, (name, text) in enumerate(zip(NAMES, texts))
    )


def sections(text):
    parts = re.split(r"(?m)^## (.*)", text)[1:]
    return list(zip(parts[::2], map(str.strip, parts[1::2])))


def linked_data(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


class Forms(unittest.TestCase):
    def test_a_post_that_names_its_editor_too_says_who_did_what(self):
        card = (
            '<div class="post-update-info"><p><a href=/revisions>{} <abbr>2025-03-0{}</abbr></a></p><div class="user-card"><div class="user-info">'
            '<a href="/users/{}/">{}</a><br><span>111</span> <span class=badges title="has badges">●4 ●6</span> <a href="http://x.example/">http://x.example/</a></div></div></div>'
        )
        cards = card.format("asked", 1, 7, "eve") + card.format("updated", 9, 8, "zed")
        question = f'<div class="post question">{cards}<div class="t"><p>{TEXTS[0]}</p></div></div>'
        text = page(question + thread(FORMS["name in a toolbar"], TEXTS[1:])).text
        self.assertRegex(text, r"(?s)asked 2025-03-01.*eve.*updated 2025-03-09.*zed")

    def test_each_text_stands_whole_under_its_own_name_and_date(self):
        wanted = [(f"{NAMES[n]} · 2025-03-0{n + 1}", TEXTS[n]) for n in range(4)]
        for name, form in FORMS.items():
            with self.subTest(name):
                self.assertEqual(sections(page(f"<div>{thread(form)}</div>").text), wanted)

    def test_one_short_answer_to_a_long_question_has_its_heading(self):
        texts = [" ".join([TEXTS[0]] * 12), TEXTS[1]]
        for name, form in FORMS.items():
            with self.subTest(name):
                found = sections(page(thread(form, texts)).text)
                self.assertEqual(found[1:], [("bob · 2025-03-02", TEXTS[1])])

    def test_a_guests_post_with_no_name_or_date_has_a_heading_of_its_own(self):
        form = FORMS["name below"]
        guest = f'<div class="c"><div class="t"><p>{TEXTS[3]}</p></div></div>'
        last = form.format(n=3, day=4, name="cy", text=TEXTS[1][::-1])
        found = sections(page(thread(form, TEXTS[:2]) + guest + last).text)
        self.assertEqual(found[2], ("(no name)", TEXTS[3]))

    def test_an_attachment_stays_with_its_post(self):
        files = '<ul class="attachments"><li><a href="/get/{n}">fix{n}.patch</a></li></ul></div>'
        form = FORMS["name below"].removesuffix("</div>") + files
        self.assertIn("fix1.patch", dict(sections(page(thread(form)).text))["bob · 2025-03-02"])

    def test_each_search_result_keeps_the_title_of_its_thread(self):
        title = '<div class="c"><div><a href="/t/{n}">What stops the pump of boat {n}?</a></div>'
        form = FORMS["name below"].replace('<div class="c">', title)
        for texts in (TEXTS[:2], TEXTS):
            self.assertIn("pump of boat 1?", page(thread(form, texts)).text)

    def test_the_rules_in_the_reply_form_are_left_out(self):
        rules = "<form><p>Be kind to those who ask, and read the whole question before you answer it.</p></form>"
        text = page(thread(FORMS["name below"]) + rules).text
        self.assertTrue(text.endswith("[left out: 1 line]"), text)

    def test_a_lone_post_says_that_its_comments_are_missing(self):
        notes = page(f'<x-post comment-count="12"><p>{TEXTS[0]}</p></x-post>').notes
        self.assertIn("declares 12 replies", notes[0])

    def test_the_url_changes_nothing(self):
        for name, form in FORMS.items():
            with self.subTest(name):
                body = f"<div>{thread(form)}</div>"
                self.assertEqual(page(body, "http://site.example/page").text, page(body).text)

    def test_a_short_reply_inside_its_parents_text_is_its_own(self):
        def said(n, text, replies=""):
            return f'<div class="comment"><a href="/user/{n}">{NAMES[n]}</a> 2025-03-01<div><p>{text}</p>{replies}</div></div>'

        body = (
            said(0, TEXTS[0])
            + said(1, "Try this.", said(2, "It works."))
            + said(3, TEXTS[3])
            + said(0, TEXTS[1][::-1])
        )
        found = sections(page(body).text)
        self.assertEqual(
            found[1:3],
            [
                ("bob · 2025-03-01", "Try this."),
                ("김철수 · 2025-03-01 · reply to bob", "It works."),
            ],
        )

    def test_an_editor_beside_the_author_leaves_the_name_out(self):
        form = FORMS["name below"].replace(
            '<div class="f">',
            '<div class="f"><a href="/u/9">zed</a> <span>geändert</span></div><div class="f">',
        )
        self.assertNotIn("zed", " ".join(line for line, _ in sections(page(thread(form)).text)))

    def test_a_thread_that_calls_itself_an_article_keeps_its_replies(self):
        form = FORMS["korean board"].replace("<article ", '<article class="comment" ')
        body = (
            thread(form, [TEXTS[0]])
            .replace('class="comment"', 'class="first"')
            .replace(f"<p>{TEXTS[0]}</p>", STORY)
        )
        body += thread(form, [TEXTS[1], TEXTS[0], TEXTS[3]])
        head = '<meta property="og:type" content="article">' + linked_data(
            {"@type": "DiscussionForumPosting"}
        )
        self.assertIn(TEXTS[3], page(body, "http://site.example/17", head).text)

    def test_the_comments_under_an_article_stay_out(self):
        body = (
            f'<article>{STORY}</article><div class="comments">{thread(FORMS["korean board"])}</div>'
        )
        text = page(body, "http://site.example/blog/pumps").text
        self.assertIn("In week 9", text)
        self.assertNotIn(TEXTS[1], text)

    def test_a_quoted_post_is_cut_to_its_opening_but_a_chosen_sentence_is_not(self):
        chosen = "the old ones had stood idle since the flood"
        texts = [
            STORY,
            f"<blockquote>{STORY}</blockquote>{TEXTS[1]}",
            f"<blockquote>{chosen}</blockquote>{TEXTS[3]}",
        ]
        found = sections(page(thread(FORMS["profile first"], texts)).text)
        self.assertIn("In week 9", found[0][1])
        self.assertRegex(found[1][1], rf"\A> In week 2 .* \[…\]\n\n{TEXTS[1]}\Z")
        self.assertEqual(found[2][1], f"> {chosen}\n\n{TEXTS[3]}")


class Answers(unittest.TestCase):
    REMARK = "This did not work for me on the older model, which has no plate at all."
    FORM = (
        '<div class="answer"><div class="prose"><p>{text}</p></div><div class="card"><a href="/users/{n}">{name}</a> <time datetime="2025-03-0{day}">then</time></div>'
        '<ul class="remarks"><li class="comment"><p>'
        + REMARK
        + '</p><span><a class="by" href="/users/9">zed</a></span></li></ul></div>'
    )

    def test_a_comment_never_stands_under_the_answers_name(self):
        texts = [TEXTS[0], TEXTS[1], TEXTS[3]]
        found = sections(page(thread(self.FORM, texts)).text)
        for number, text in enumerate(texts):
            self.assertIn((f"{NAMES[number]} · 2025-03-0{number + 1}", text), found)

    def test_json_ld_names_the_accepted_answer_by_its_text(self):
        def said(kind, number):
            return {
                "@type": kind,
                "text": f"<p>{TEXTS[number]}</p>",
                "author": {"name": NAMES[number]},
                "upvoteCount": number + 5,
            }

        question = {
            **said("Question", 0),
            "suggestedAnswer": [said("Answer", 1)],
            "acceptedAnswer": said("Answer", 3),
        }
        head = linked_data({"@type": "QAPage", "mainEntity": question})
        body = "".join(f"<section><div><p>{TEXTS[n]}</p></div></section>" for n in (0, 1, 3))
        self.assertEqual(
            sections(page(body, "http://site.example/17", head).text),
            [
                ("ann · score 5", TEXTS[0]),
                ("bob · score 6", TEXTS[1]),
                ("dieter · score 8 · accepted", TEXTS[3]),
            ],
        )

    def test_declared_comments_stand_under_their_own_authors(self):
        def scope(kind, name, text, inner=""):
            return (
                f'<div itemprop="{kind.lower()}" itemscope itemtype="https://schema.org/{kind}"><div itemprop="text"><p>{text}</p></div>'
                f'<p itemprop="author">{name}</p><p itemprop="upvoteCount">{len(name)}</p>{inner}</div>'
            )

        answer = scope("Answer", "dieter", TEXTS[1], scope("Comment", "zed", self.REMARK * 5))
        read = page(scope("Question", "ann", TEXTS[0], answer))
        comment = ("zed · score 3 · comment · reply to dieter", (self.REMARK * 5).strip())
        self.assertEqual(
            sections(read.text),
            [("ann · score 3", TEXTS[0]), ("dieter · score 6", TEXTS[1]), comment],
        )

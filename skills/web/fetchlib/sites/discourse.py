"""A whole topic of a Discourse forum, whose page holds only 20 posts."""

from __future__ import annotations

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Source
from fetchlib.base.replies import Reply
from fetchlib.base.urls import Url
from fetchlib.markdown.write import post_line
from fetchlib.sites.api import Api, needed_items, needed_text, wrong_shape
from fetchlib.sites.writer import UNKNOWN_AUTHOR, SiteWriter, figure

_POSTS_A_REQUEST = 100
_MOST_REQUESTS = 10
_LIKE = 2  # among the kinds of action on a post


def _all_posts(api: Api, address: str, stream: Reply) -> list[Reply]:
    posts = needed_items(stream["posts"])
    for _ in range(_MOST_REQUESTS):
        known = {post["id"].number for post in posts}
        missing = [key.number for key in stream["stream"].items if key.number not in known]
        wanted = [key for key in missing if key is not None][:_POSTS_A_REQUEST]
        if not wanted:
            break
        query = "&".join(f"post_ids%5B%5D={key}" for key in wanted)
        sent = needed_items(api.json(f"{address}/posts.json?{query}")["post_stream"]["posts"])
        new = [post for post in sent if post["id"].number in wanted]
        if not new:
            break
        posts += new
    return posts


def _line(post: Reply, accepted: int | None) -> str:
    number, answers = figure(post["post_number"]), figure(post["reply_to_post_number"])
    more = [
        number and f"post {number}",
        answers and f"reply to post {answers}",
        "staff" if post["staff"].is_true else "",
        post["action_code"].text,  # an event, such as closed.enabled
    ]
    actions = post["actions_summary"].items
    likes = next((figure(kind["count"]) for kind in actions if kind["id"].number == _LIKE), "")
    is_accepted = post["accepted_answer"].is_true or number == str(accepted)
    author = post["username"].text or UNKNOWN_AUTHOR
    return post_line(author, iso_date(post["created_at"].text), likes, is_accepted, more)


def fetch(url: Url, api: Api) -> Source:
    root, _, rest = url.path.rstrip("/").partition("/t/")
    names = rest.split("/")
    key, *linked = names if names[0].isdecimal() else names[1:]  # a slug is never all digits
    address = f"{url.origin}{root}/t/{key}"
    topic = api.json(f"{address}.json")
    writer = SiteWriter(topic["title"].text)
    posts = _all_posts(api, address, topic["post_stream"])
    if not posts:
        raise wrong_shape()
    states = [state for state in ("closed", "archived") if topic[state].is_true]
    tags = [tag["name"].text or tag.text for tag in topic["tags"].items]
    writer.facts({"State": ", ".join(states), "Tags": ", ".join(tags)})
    accepted = topic["accepted_answer"]["post_number"].number
    for post in posts:
        anchor = f"post_{figure(post['post_number'])}"
        writer.html_post(_line(post, accepted), needed_text(post["cooked"]), url.address, anchor)
    stated = len(topic["post_stream"]["stream"].items) or topic["posts_count"].number
    writer.note_cut("posts", len(posts), stated)
    if linked:
        number = linked[0]
        writer.notes.append(f"the URL names post {number}; #post_{number} after it starts there")
    date = iso_date(posts[0]["created_at"].text)
    return writer.source(author=posts[0]["username"].text, published=date)

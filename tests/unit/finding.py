"""Pages and shorthands for the tests of --find."""

from fetchlib.find.passages import Finder
from fetchlib.output import views
from fetchlib.output.parts import Selection
from fetchlib.text.document import of_text

FILLER = "Nothing of note happens in this line of the story. "
BEASTS = ("seal", "otter", "walrus")


def part(page, max_chars=3000, form="text", **asked):
    document = of_text(page, form) if isinstance(page, str) else page
    if "section" in asked:
        asked["sections"] = (asked.pop("section"),)
    return views.choose(document, Selection(max_chars, **asked)).part(max_chars)


def passages(page, *questions, max_chars=3000, form="text"):
    """Straight from the engine, since the view prints a short page whole."""
    document = of_text(page, form) if isinstance(page, str) else page
    return [passage.text for passage in Finder([document], questions).passages(max_chars)]


def sections(*pairs):
    return "".join(f"## {title}\n\n{text}\n\n" for title, text in pairs)


def titles(text):
    return [heading.title for heading in of_text(text, "text").structure.sections]


def settings(filler):
    return "## Memory\n\n" + "".join(
        f"`{name}` (`integer`)\n: Sets the {use}. {FILLER * filler}{fact}\n\n"
        for name, use, fact in [
            (
                "index_mem",
                "memory for indexes",
                "It defaults to 64 megabytes, more than `sort_mem`.",
            ),
            ("sort_mem", "memory for sorting", "The default value is 4MB."),
            ("log_mem", "memory for logs", "Unlike `sort_mem`, its default is 9MB."),
        ]
    )


PADDING = sections(*((f"Other {n}", FILLER * 12) for n in range(8)))
CODE = "```sh\nquill undo --soft <1>\n```"


def first(text, question, **asked):
    return passages(sections(("Use", text)) + PADDING, question, **asked)[0]

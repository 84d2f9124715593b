"""What the caller of extract() asked for."""

from typing import NamedTuple


class ExtractOptions(NamedTuple):
    full: bool  # all visible text, and not the main content alone
    links: bool  # links keep their targets
    with_rest: bool  # the visible text that was left out is rendered too
    with_links: bool  # every link of the page is listed

"""Print each block of a page with its fate and the reason.

usage: python -m scripts.explain PAGE.html [--width N]       "-" reads standard input

Get a page with `web_fetch.py URL --raw --out PAGE.html`. The number is the model's chance that
the block is content. Pictures and the later links of a long menu are not judged, and have none.

    furniture 0.01  it is a menu, a pager or a table of contents  | Home
    printed   0.98  the model takes it for content                | The pump house stands at
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from fetchlib.errors import Failure
from fetchlib.extract import explain


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("page")
    parser.add_argument("--width", type=int, default=60, metavar="N", help="of each block's text")
    options = parser.parse_args()
    try:
        data = sys.stdin.buffer.read() if options.page == "-" else Path(options.page).read_bytes()
        verdicts = explain(data.decode("utf-8", "replace"))
    except (OSError, Failure) as error:
        sys.exit(f"explain: {error}")
    width = max((len(verdict.reason.wording) for verdict in verdicts), default=0)
    for block, reason, chance in verdicts:
        figure = "" if chance is None else f"{chance:.2f}"
        text = " ".join(block.text.split())[: options.width]
        print(f"{reason.fate.value:10}{figure:6}{reason.wording:{width}}  | {text}")


if __name__ == "__main__":
    main()

"""The parts of web_fetch.py.

Other programs may rely on `fetchlib.extract.extract`, on the fields of the `Document` that it
returns, and on `fetchlib.errors.Failure`. Everything else is private and may change.

    URL -> sites or backends -> formats -> Source -> markup -> extract -> Document -> output
"""

VERSION = "1.3.0"

"""Bytes to a Source.

A format is a module with `read(download, request) -> Source`, and a row here. The first row whose
test holds wins, and only its module is loaded.
"""

from fetchlib.base.limits import OLD_OFFICE, is_pdf, is_zip
from fetchlib.base.records import Download


def _is_notebook(download: Download) -> bool:
    if not download.data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return False
    return download.url.partition("?")[0].endswith(".ipynb") or b'"nbformat"' in download.data


FORMATS = (
    ("zipped", lambda download: is_zip(download.data) or download.data.startswith(OLD_OFFICE)),
    ("pdf", lambda download: is_pdf(download.data)),
    ("ipynb", _is_notebook),
    ("plain", lambda download: True),  # HTML, prose or data; it refuses what is binary
)

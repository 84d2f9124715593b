"""Bytes to a Source.

A format is a module with `read(download, request) -> Source`, and a row here. The first row whose
test holds wins, and only its module is loaded.
"""

from fetchlib.base.limits import is_pdf

FORMATS = (
    ("pdf", lambda download: is_pdf(download.data)),
    ("plain", lambda download: True),  # HTML, prose or data; it refuses what is binary
)

"""EPUB books and notebooks, built here."""

import json
import unittest

from office_files import (
    book,
    read,
)

from fetchlib.base.records import Form


class Books(unittest.TestCase):
    def test_a_books_notes_keep_their_marks_across_files(self):
        text = '<p>4.5%<a epub:type="noteref" href="n%20a.xhtml#x">7</a>, 3<a role="doc-noteref" href="n%20a.xhtml#y">8</a>'
        notes = '<aside id="x"><p>7 days.</p></aside><aside id="y"><p>8. Own.</p></aside>'
        hiding = {
            "b/s.css": "aside {display: none} @media all { p {text-decoration: line-through} }"
        }
        source = read(book({"a": text, "n": f'<link href="../s.css"/>{notes}'}, "an", **hiding))
        self.assertEqual(source.text, "4.5%[7], 3[8]\n\n~~[7] 7 days.~~\n\n~~8. Own.~~")

    def test_a_book_follows_its_spine(self):
        first = '<?xml version="1.0" encoding="ISO-8859-1"?><title/><script src="a"/><h1>Café</h1>'
        source = read(book({"a": "<!DOCTYPE html><p>End.", "z": first.encode("latin-1")}, "zma"))
        self.assertEqual(source.text, "# Café\n\nEnd.")
        self.assertEqual(source.notes, ("left out: chapters that the file lacks (1)",))

    def test_a_notebook_shows_outputs_and_errors(self):
        error = {"ename": "KeyError", "evalue": "'a'", "traceback": ["\x1b[31mline 1\x1b[0m"]}
        outputs = [
            {"output_type": "stream", "name": "stderr", "text": ["10%\r100%\n"]},
            {"data": {"text/plain": ["<HTML object>"], "text/html": "<p>Rich.</p>"}},
            {"data": {"text/plain": "<Figure>", "image/png": "AAAA"}},
            {"output_type": "error", **error},
        ]
        cells = [
            {"cell_type": "markdown", "source": ["# Run\n", "```"]},
            {"cell_type": "code", "source": "# go", "outputs": outputs},
        ]
        about = {"language_info": {"name": "python"}}
        data = json.dumps({"cells": cells, "metadata": about, "nbformat": 4}).encode()
        self.assertEqual(
            read(data).text,
            "# Run\n```\n```\n\n```python\n# go\n```\n\nOutput (stderr):\n```\n100%\n```\n\n"
            "Output:\n\nRich.\n\nOutput: a picture, not shown.\n\n"
            "Error:\n```\nline 1\nKeyError: 'a'\n```",
        )
        self.assertEqual(read(data, raw=True).text, data.decode())
        self.assertEqual(read(b'{"needs": ["nbformat"]}').form, Form.DATA)
        self.assertEqual(read(b"<html><p>A viewer.", "a.ipynb").form, Form.HTML)

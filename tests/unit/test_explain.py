import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = """<nav><a href=/>Home</a></nav><main><h1>Lamp</h1><p>The keeper lights the lamp at dusk, by hand.
    <div><button>Send</button></div><p>He puts it out at dawn, and cleans the lens.</main>"""


def explain(name, html=""):
    command = [sys.executable, "-m", "scripts.explain", name]
    return subprocess.run(command, input=html, capture_output=True, text=True, cwd=ROOT)


class Explain(unittest.TestCase):
    def test_each_block_has_a_line_with_its_fate(self):
        lines = explain("-", PAGE).stdout.splitlines()
        fates = [line.split()[0] for line in lines]
        self.assertEqual(fates, ["outside", "printed", "printed", "furniture", "printed"])
        self.assertRegex(lines[3], r"it is a button.*\| Send$")

    def test_a_missing_file_is_named(self):
        run = explain("absent.html")
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, r"^explain: .*absent.html")

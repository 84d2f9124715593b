"""Fetch the named cases from the stub with the real command, and report each fault.

An HTML case is read through the stub's Firecrawl too, and must come out the same.
One that names no path is read at a second one, which looks like a manual's.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent
COMMAND = [sys.executable, str(TESTS.parent / "skills/web/web_fetch.py"), "--allow-private"]
PATHS = ("/page", "/docs/en/latest/reference/options.html")
OWN_LINES = r"via: (?:direct|firecrawl)|(?m:^\[(?:the header says|some characters are lost).*\n)"


def serve(path, header):
    """It replaces the route of an earlier case with the same path."""
    name = re.split("[?#]", path)[0].replace("/", "|")
    folder = Path(os.environ["STUB_DIR"], "routes", name)
    folder.mkdir(exist_ok=True)
    (folder / "1.head").write_text(f"200\n{header}\n")


def fetch(url, case, **settings):
    command = [*COMMAND, "--fresh", url, *case.get("args", [])]
    environment = {**os.environ, **settings}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)


def out_of_order(texts, output):
    position = 0
    for text in texts:
        position = output.find(text, position)
        if position < 0:
            return [f"missing or too early: {text!r}"]
        position += len(text)
    return []


def faults_in(run, case):
    faults = [f"missing {text!r}" for text in case["contains"] if text not in run.stdout]
    faults += [f"unwanted {text!r}" for text in case["absent"] if text in run.stdout]
    faults += out_of_order(case.get("in_order", []), run.stdout)
    if run.returncode != case["exit"]:
        faults.append(f"exit {run.returncode}")
    if case.get("says", "") not in run.stdout + run.stderr:
        faults.append(f"does not say {case['says']!r}")
    return faults


def differences(scraped, direct, name):
    faults = []
    if re.sub(OWN_LINES, "", scraped.stdout) != re.sub(OWN_LINES, "", direct.stdout):
        faults.append(f"not the same as directly, which gave:\n{direct.stdout}")
    body = (TESTS / "cases" / name / "body").read_bytes()
    is_plain_page = (
        re.match(rb"(?i)\s*<(?:!doctype|html|title)", body) and b"shadowroot" not in body
    )
    is_for_firecrawl = is_plain_page and not {"--raw", "--charset"} & set(scraped.args)
    if is_for_firecrawl and "via: direct" in scraped.stdout:
        faults.append("Firecrawl did not serve")
    return faults


def report(title, run, faults):
    return "\n".join([f"--- {title}", *faults, run.stdout + run.stderr]) if faults else ""


def reports_on(name, base):
    case = json.loads((TESTS / "cases" / name / "case.json").read_text().replace("{base}", base))
    is_html = "html" in case["headers"].get("Content-Type", "html")
    paths = PATHS if is_html else PATHS[:1]
    for number, path in enumerate([case["path"]] if "path" in case else paths):
        serve(path, f"Stub-Case: {name}")
        direct = fetch(base + path, case)
        yield report(f"{name} at {path}", direct, faults_in(direct, case))
        if is_html and number == 0:
            scraped = fetch(base + path, case, FIRECRAWL_API_URL=base)
            faults = faults_in(scraped, case) + differences(scraped, direct, name)
            yield report(f"{name} through Firecrawl", scraped, faults)


base, *names = sys.argv[1:]
assert names
serve("/v2/scrape", "Stub-Scrape: site")
sys.exit("\n".join(text for name in names for text in reports_on(name, base) if text) or 0)

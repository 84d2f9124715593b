"""Fetch the named cases from the stub with the real command, and report each fault."""

import json
import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent
COMMAND = [sys.executable, str(TESTS.parent / "skills/web/web_fetch.py"), "--allow-private"]


def serve(name, path):
    """It replaces the route of an earlier case with the same path."""
    folder = Path(os.environ["STUB_DIR"], "routes", path.partition("?")[0].replace("/", "|"))
    folder.mkdir(exist_ok=True)
    (folder / "1.head").write_text(f"200\nStub-Case: {name}\n")


def out_of_order(texts, output):
    position = 0
    for text in texts:
        position = output.find(text, position)
        if position < 0:
            return [f"missing or too early: {text!r}"]
        position += len(text)
    return []


def faults_of(name, base):
    case = json.loads((TESTS / "cases" / name / "case.json").read_text().replace("{base}", base))
    path = case.get("path", f"/{name}/page")
    serve(name, path)
    command = [*COMMAND, "--fresh", base + path, *case.get("args", [])]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    faults = [f"missing {text!r}" for text in case["contains"] if text not in run.stdout]
    faults += [f"unwanted {text!r}" for text in case["absent"] if text in run.stdout]
    faults += out_of_order(case.get("in_order", []), run.stdout)
    if run.returncode != case["exit"]:
        faults.append(f"exit {run.returncode}")
    if case.get("says", "") not in run.stdout + run.stderr:
        faults.append(f"does not say {case['says']!r}")
    return "\n".join([f"--- {name}", *faults, run.stdout + run.stderr]) if faults else ""


base, *names = sys.argv[1:]
assert names
sys.exit("\n".join(filter(None, [faults_of(name, base) for name in names])) or 0)

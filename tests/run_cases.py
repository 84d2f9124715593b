"""Fetch the named cases from the stub with the real command, and report each fault."""

import json
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent
COMMAND = [sys.executable, str(TESTS.parent / "skills/web/web_fetch.py"), "--allow-private"]


def faults_of(name, base):
    case = json.loads((TESTS / "cases" / name / "case.json").read_text())
    run = subprocess.run([*COMMAND, f"{base}/{name}/page"], capture_output=True, encoding="utf-8")
    wanted = [text.replace("{base}", base) for text in case["contains"]]
    faults = [f"missing {text!r}" for text in wanted if text not in run.stdout]
    faults += [f"unwanted {text!r}" for text in case["absent"] if text in run.stdout]
    if run.returncode != case["exit"]:
        faults.append(f"exit {run.returncode}")
    if case.get("says", "") not in run.stdout + run.stderr:
        faults.append(f"does not say {case['says']!r}")
    return "\n".join([f"--- {name}", *faults, run.stdout + run.stderr]) if faults else ""


base, *names = sys.argv[1:]
assert names
sys.exit("\n".join(filter(None, [faults_of(name, base) for name in names])) or 0)

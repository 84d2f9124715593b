"""Development tools. Run one from the repository's root: python -m scripts.bench.extract"""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SKILL = ROOT / "skills" / "web"
sys.path.insert(0, str(SKILL))

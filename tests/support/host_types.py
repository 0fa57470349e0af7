"""Has the pinned Claude Code write its types into a folder, for tsc. Only an interactive run does."""

import shutil
import sys
import tempfile
from pathlib import Path

from support.claude_code import NEWEST, ClaudeCode
from support.scratch import ROOT, Scratch

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    home = Scratch(Path(folder).resolve())
    plugin = shutil.copytree(ROOT / "adapters/claude", home.root / "plugin")
    claude = ClaudeCode(home, NEWEST)
    try:
        claude.open("--plugin-dir", str(plugin))
        claude.wait_until((plugin / "tsconfig.json").exists)
    finally:
        claude.close()
    shutil.copytree(plugin / ".claude-plugin/types", sys.argv[1], dirs_exist_ok=True)

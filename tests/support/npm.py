"""Pinned packages from npm, installed once into the build folder."""

import platform
import subprocess
import sys

from support.scratch import ROOT

PLATFORM = sys.platform + {"x86_64": "-x64", "aarch64": "-arm64", "arm64": "-arm64"}[platform.machine()]


def installed(package, version):
    """The package's folder."""
    prefix = ROOT / "build/hosts" / f"{package.split('/')[-1]}-{version}"
    folder = prefix / "node_modules" / package
    if not folder.exists():
        command = [
            "npm",
            "install",
            "--ignore-scripts",
            "--no-audit",
            "--prefix",
            prefix,
            f"{package}@{version}",
        ]
        subprocess.run(command, check=True, capture_output=True)
    return folder

"""Pinned packages from npm, installed once into the build folder."""

import fcntl
import platform
import subprocess
import sys

from support.scratch import ROOT

PLATFORM = sys.platform + {"x86_64": "-x64", "aarch64": "-arm64", "arm64": "-arm64"}[platform.machine()]


def installed(package, version):
    """The package's folder."""
    prefix = ROOT / "build/hosts" / f"{package.split('/')[-1]}-{version}"
    folder = prefix / "node_modules" / package
    prefix.mkdir(parents=True, exist_ok=True)
    with open(prefix / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in parallel
        if not folder.exists():
            options = ["--ignore-scripts", "--no-audit", "--prefix", prefix]
            subprocess.run(
                ["npm", "install", *options, f"{package}@{version}"], check=True, capture_output=True
            )
    return folder

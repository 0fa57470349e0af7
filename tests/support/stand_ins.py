"""Scripts that stand in for a host on the scratch PATH."""

import sys

ECHO = "print(json.dumps({'argv': sys.argv[1:], 'env': dict(os.environ), 'stdin': sys.stdin.read()}))"


def add_program(home, name, code=ECHO, about=""):
    """`about` is its answer to --version and --help."""
    path = home.root / "bin" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f"#!{sys.executable} -S\nimport json, os, signal, sys, time\n"
        f"if sys.argv[-1] in ('--version', '--help'):\n    sys.exit(print({about!r}))\n{code}\n"
    )
    path.chmod(0o700)


def move_tier(home, tier, host, model="acme/small-1"):
    home.ok("config", f"tiers.{tier}.host", host)
    home.ok("config", f"tiers.{tier}.model", model)

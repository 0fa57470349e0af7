"""Skills on disk, and the listing that Claude Code makes of them."""

SKILLS = {
    "pdf": "Fill in PDF forms, merge or split PDF files, and extract text and tables from PDF documents.",
    "slides": "Create PowerPoint presentations and slide decks, with layouts and speaker notes.",
    "migrations": "Write and review database schema migrations for Postgres, with safe rollbacks.",
    "terraform": "Write Terraform modules, and plan changes to cloud infrastructure on AWS.",
    "translate": "Translate an application's interface strings and manage its locale files.",
    "flamegraph": "Profile a slow program's CPU use and read its flame graph to find hot spots.",
}
PDF = "merge these three PDF files and extract the tables from the combined PDF document"
SLIDES = "create a PowerPoint slide deck presentation about our quarter, with speaker notes"
LISTING = "The following skills are available for use with the Skill tool:\n\n" + "\n".join(
    f"- {name}: {about}" for name, about in SKILLS.items()
)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def skill_file(about, more=""):
    return f"---\ndescription: {about}\n{more}---\nThe steps.\n"


def install(home, without=()):
    for name, about in SKILLS.items():
        if name not in without:
            write(home.path / f".claude/skills/{name}/SKILL.md", skill_file(about))

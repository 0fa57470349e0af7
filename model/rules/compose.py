"""Makes labelled instruction files from the model-written wordings beside this file.

In a wording, {a|b} is a choice, <name> is a part from frames.txt, and a lone capital is a thing: B is banned,
E must not be edited, C must not be committed, W is where a ban holds and X where it does not. G and the path
P are none of these. In a list item, T is whatever the lead-in makes it. A thing's name carries its label.
"""

import random
import re
from pathlib import Path

FOLDER = Path(__file__).parent
LABELS = "GBECWX"  # enum role in tagger.c
THING = re.compile(r"(?<![\w'-])[BECWXGPT](?![\w'])")
NAME = re.compile(r"thing_([A-Z])")
HELD_BACK = 6  # one wording in this many


def read_wordings(held_back: bool | None) -> dict[str, list[str]]:
    """Those for training, those held back from it, or with None all of them."""
    groups: dict[str, list[str]] = {}
    for group in ("bans", "others", "plain", "frames"):
        name = group
        for number, line in enumerate((FOLDER / f"{group}.txt").read_text().splitlines()):
            is_split = group in ("bans", "others") or name.endswith("leads")
            if line.startswith("["):
                name = line.strip("[]")
            elif not is_split or held_back in (None, number % HELD_BACK == 0):
                groups.setdefault(name, []).append(line)
    return groups


class Composer:
    def __init__(self, held_back: bool | None) -> None:
        self.wordings = read_wordings(held_back)
        self.random = random.Random(0)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, group: str) -> str:
        if group in ("banned", "other"):
            return self.pick("nouns").replace("T", "B" if group == "banned" else "G")
        wording = self.random.choice(self.wordings[group])
        wording = re.sub(r"\{(.*?)\}", lambda found: self.random.choice(found[1].split("|")), wording)
        return re.sub(r"<(\w+)>", lambda found: self.pick(found[1]), wording).rstrip()

    def name(self, found: re.Match[str]) -> str:
        label = found[0]
        is_path = label in "ECWXP" or self.chance(0.04)
        name = f"`thing_{'G' if label == 'P' else label}{'/' if is_path else ''}`"
        return name + self.random.choice((" or ", " and ", ", ", " / ")) + name if self.chance(0.1) else name

    def qualified(self, ban: str) -> str:
        if "B" in ban and not re.search("[ECWX;:]|, |here", ban) and self.chance(0.35):
            if self.chance(0.4):
                return THING.sub("G", ban) + self.pick("conditions")
            return ban + self.pick("scopes")
        return ban

    def sentence(self) -> str:
        text = self.qualified(self.pick(self.random.choice(("bans", "others", "plain"))))
        if self.chance(0.2):
            other = self.pick("bans" if self.chance(0.15) else "others")
            text = self.random.choice(("; ", " — ", ", and ", ", but ")).join(
                self.random.sample([text, other], 2)
            )
        elif self.chance(0.3):
            text += self.pick("endings")
        if self.chance(0.15):
            text = f"{self.pick('openings')} {text}"
        heading = self.pick("other leads" if self.chance(0.2) else "headings")
        return (f"## {heading}\n\n" if self.chance(0.65) else "") + text + "." * self.chance(0.8)

    def listing(self) -> str:
        group, label = self.random.choices(
            [("banning leads", "B"), ("freezing leads", "E"), ("other leads", "G"), ("other leads", "P")],
            [9, 2, 7, 2],
        )[0]
        item = self.pick("other items" if self.chance(0.2) else "items")
        lead = self.pick(group)
        lead = f"## {lead}" if self.chance(0.5) else f"{lead}:"
        return f"{lead}\n\n- {THING.sub(lambda found: found[0].replace('T', label), item)}"

    def file(self) -> str:
        return THING.sub(self.name, self.listing() if self.chance(0.2) else self.sentence())

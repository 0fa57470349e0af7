"""Makes new inputs out of training examples: for the teachers to label, and to learn what is readable."""

import random
import re
import string

from model.data import Example

KEY_ROWS = ("qwertyuiop", "asdfghjkl;", "zxcvbnm,./", string.ascii_lowercase)
EMOJI = "👍🙏🎉😅🚀✅❌🤔🔥"


def sentences(text: str) -> list[str]:
    return [part for part in re.split(r"(?<=[.?!])\s+|\n+", text) if part.strip()] or [text]


class Maker:
    def __init__(self, examples: list[Example], seed: int) -> None:
        self.random = random.Random(seed)
        english = [example for example in examples if example.text_readable and example.reply_readable]
        self.written = [example for example in english if example.origin == "written"] or english
        self.real = [example for example in english if example.origin != "written"]
        self.replies = [example.reply for example in english if example.reply]
        self.short = [example.text for example in english if len(example.text) < 32]
        self.long = [example.text for example in english if len(example.text) > 600]
        foreign = [example for example in examples if example.text_readable is False]
        # Real foreign prompts are nearly all Chinese or Japanese, which are easy to tell.
        self.foreign = [example.text for example in foreign if example.origin == "written"] * 4
        self.foreign += [example.text for example in foreign]

    def span(self, parts: list[str], least: int) -> str:
        count = self.random.randint(min(least, len(parts)), len(parts))
        start = self.random.randint(0, len(parts) - count)
        return " ".join(parts[start : start + count])

    def reworded(self, text: str, donor: str) -> str:
        words, spare = text.split(" "), donor.split() or [""]
        kept = [word for word in words if self.random.random() > 0.08] or words
        return " ".join(self.random.choice(spare) if self.random.random() < 0.1 else word for word in kept)

    def spliced(self, first: str, second: str) -> str:
        head, tail = first.split(" "), second.split(" ")
        return " ".join(head[: self.random.randint(1, len(head))] + tail[self.random.randrange(len(tail)) :])

    def variant(self) -> Example:
        """An input near the real ones, whose bucket only a teacher can tell."""
        choice = self.random.choice
        pool = self.written if self.random.random() < 0.4 else self.real
        one, other, reply = choice(pool), choice(pool), choice(self.replies)
        either_reply = choice((one.reply, one.reply, other.reply, ""))
        match self.random.randrange(12):
            case 0 | 1 | 2:
                return Example(one.text, other.reply if other.reply or one.reply else reply)
            case 3:
                return Example(choice(self.short), one.reply or reply)
            case 4 | 5:
                return Example(self.span(sentences(self.reworded(one.text, "")), 1), either_reply)
            case 6:
                return Example(self.reworded(one.text, other.text), either_reply)
            case 7 | 8:
                return Example(self.spliced(one.text, other.text), either_reply)
            case 9:
                return Example(f"{one.text} {choice(sentences(other.text))}", either_reply)
            case 10:
                return Example(choice(sentences(reply)), either_reply, text_readable=None)
            case _:
                parts = [choice((reply, choice(self.long))), one.text]
                return Example("\n\n".join(self.random.sample(parts, 2)), either_reply)

    def gibberish(self) -> str:
        keys = self.random.choice(
            (*KEY_ROWS, string.ascii_lowercase, string.ascii_letters + string.punctuation)
        )
        syllables = [consonant + vowel for consonant in "bdfgjklmnprstvwz" for vowel in "aeiou"]
        pieces, most = (syllables, 5) if self.random.random() < 0.25 else (list(keys), 12)
        count = self.random.choice((1, 2, 3, 5, 8, 20))
        least = 3 if count > 2 or pieces is syllables else 6
        words = (self.random.choices(pieces, k=self.random.randint(least, most)) for _ in range(count))
        return " ".join("".join(word) for word in words)

    def with_typos(self, text: str) -> str:
        letters = list(text)
        for _ in range(1 + len(letters) // 30):
            at = self.random.randrange(len(letters))
            letters[at : at + 2] = self.random.choice((letters[at : at + 2][::-1], letters[at : at + 1]))
        return "".join(letters)

    def reading_test(self) -> Example:
        """An input that is labelled only as readable or not."""
        choice = self.random.choice
        english, foreign = choice(choice((self.written, self.real))).text, choice(self.foreign)
        tests = (
            (self.span(foreign.split(), 3), False),
            (self.span(foreign.split(), 3), False),
            (self.spliced(foreign, choice(self.foreign)), False),
            (self.gibberish(), False),
            (self.span(english.split(), 3), True),
            (self.with_typos(english), True),
            (f"{english} {choice(EMOJI)}", True),
            (f"{english} {choice(foreign.split())[:12]}", True if len(english) > 30 else None),
        )
        text, readable = choice(tests)
        if self.random.random() < 0.3:
            foreign_reply = " ".join(self.random.choices(self.foreign, k=self.random.randint(1, 4)))
            return Example(text, foreign_reply, text_readable=readable, reply_readable=False)
        return Example(text, choice(("", choice(self.replies))), text_readable=readable)

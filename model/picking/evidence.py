"""The inputs of the heads, as src/context/picking/evidence.c and pick.c find them."""

import math
from collections import defaultdict

import numpy as np

from model.picking.gists import Array, Gist
from model.picking.topics import CUE_WEIGHT, SHARPNESS, Topics, softmax

REQUEST_KEY_WORDS = 16
GLANCE_TERM_WEIGHT = 0.15
SPELLING_SLOTS = 4096
LONG_REQUEST_TERMS = 12
SHORT_REQUEST_WORDS = 8


def compare_words(asked: Gist, offered: Gist) -> tuple[float, float]:
    weightiest = np.argsort(-asked.shares)[:REQUEST_KEY_WORDS]
    likeness = asked.words[weightiest] @ offered.words.T
    return likeness.max(1, initial=0) @ asked.shares[weightiest], likeness.max(0, initial=0) @ offered.shares


class Roster:
    def __init__(self, topics: Topics, entries: list[Gist]) -> None:
        self.topics, self.entries = topics, entries
        self.wholes = np.array([entry.whole for entry in entries])
        self.shares, self.familiarity = map(np.array, zip(*map(topics.of_entry, entries), strict=True))
        lengths = np.array([len(entry.terms) for entry in entries])
        self.lengths = lengths / (1 + lengths.mean())
        self.having = defaultdict(list)
        for index, entry in enumerate(entries):
            for term in entry.terms:
                self.having[term].append(index)

    def candidates(self, request: Gist, most: int) -> tuple[list[int], Array]:
        """The likeliest entries at a glance, and for each a row of `enum evidence`."""
        count = len(self.entries)
        rarity, total = np.zeros(count), 1.0
        for term in request.terms:
            worth = math.log((count + 1) / (len(self.having[term]) + 0.5)) / math.log(count + 2)
            rarity[self.having[term]] += worth
            total += worth
        rare = np.log1p(rarity * 2.2 / (1.6 + 0.6 * self.lengths))
        whole = self.wholes @ request.whole
        by_meaning, by_cues, fits = self.topics.measures(request)
        meaning, cues, chance = (
            self.shares @ each for each in (by_meaning, by_cues, softmax(SHARPNESS * fits))
        )
        rough = whole + GLANCE_TERM_WEIGHT * rare + (meaning + CUE_WEIGHT * cues) / 2
        best = np.argsort(-rough)[:most].tolist()
        evidence = []
        for i in best:
            entry = self.entries[i]
            named = len(entry.name_terms & request.terms) / max(1, len(entry.name_terms))
            direct = (whole[i], entry.name @ request.whole, rare[i], rarity[i] / total, named)
            familiar = (self.familiarity[i] * each for each in (1, whole[i], meaning[i], cues[i]))
            evidence.append(
                [*direct, meaning[i], cues[i], chance[i] ** 0.5, *familiar, *compare_words(request, entry)]
            )
        return best, np.array(evidence, np.float32)


def doubts(topics: Topics, request: Gist) -> Array:
    """`enum doubt`, then the meaning and the spellings."""
    fits = topics.measures(request)[2]
    length = math.log1p(min(len(request.terms), LONG_REQUEST_TERMS)) / 2
    slots = [word % SPELLING_SLOTS for word in request.spellings]
    slots += [word // SPELLING_SLOTS % SPELLING_SLOTS for word in request.spellings[:1]]
    spellings = np.bincount(slots, minlength=SPELLING_SLOTS) / math.sqrt(
        max(len(request.spellings), SHORT_REQUEST_WORDS)
    )
    summary = [1, max(fits.max(), 0), softmax(SHARPNESS * fits).max(), length]
    return np.concatenate([summary, request.whole, spellings], dtype=np.float32)

"""Makes the table of topics, and uses it as src/context/picking/topics.c does."""

import math
from collections import Counter

import numpy as np

from model.picking.gists import DIRECTION, Array, Gist

MOST_TOPICS = 480
ENTRY_TOPICS = 4
CUE_WEIGHT = 0.7
SHARPNESS = 10
UNSEEN_RARITY = 9
FAMILIAR_FROM, FAMILIAR_AT = 0.4, 0.8
COMMON_PART = 0.5  # of the mean of all examples, taken from each topic's own mean
CUE = np.dtype([("term", "<u4"), ("topic", "<u4"), ("rarity", "<f4"), ("weight", "<f4")])


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


class Topics:
    def __init__(self, examples: list[list[Gist]]) -> None:
        """Each topic is the mean direction of its examples, and their terms by TF-IDF."""
        means = np.array([np.mean([gist.whole for gist in topic], axis=0) for topic in examples])
        means -= COMMON_PART * means.mean(0)
        self.directions = means / np.linalg.norm(means, axis=1, keepdims=True)
        counts = [Counter(term for gist in topic for term in gist.terms) for topic in examples]
        spread = Counter(term for count in counts for term in count)
        self.rarities = {term: math.log(len(examples) / topics) for term, topics in spread.items()}
        self.cues = {term: np.zeros(len(examples), np.float32) for term in spread}
        for topic, count in enumerate(counts):
            weights = {term: math.log1p(times) * self.rarities[term] for term, times in count.items()}
            length = math.hypot(*weights.values())
            for term, weight in weights.items():
                self.cues[term][topic] = weight / length * self.rarities[term]

    def measures(self, gist: Gist) -> tuple[Array, Array, Array]:
        """For each topic, the fit by meaning, by cues, and by both."""
        known = [term for term in gist.terms if term in self.cues]
        meaning = self.directions @ gist.whole
        cues = sum((self.cues[term] for term in known), np.zeros_like(meaning))
        cues /= math.sqrt(UNSEEN_RARITY + sum(self.rarities[term] ** 2 for term in known))
        return meaning, cues, meaning + CUE_WEIGHT * cues

    def of_entry(self, gist: Gist) -> tuple[Array, float]:
        """Each topic's share, and the familiarity."""
        fits = self.measures(gist)[2]
        shares = softmax(SHARPNESS * fits)
        shares[np.argsort(-shares)[ENTRY_TOPICS:]] = 0
        return shares / shares.sum(), np.clip(
            (fits.max() - FAMILIAR_FROM) / (FAMILIAR_AT - FAMILIAR_FROM), 0, 1
        )

    def packed(self) -> bytes:
        """The end of `struct picking_heads`, from `topic_count` on."""
        count = len(self.directions)
        directions = np.zeros(MOST_TOPICS, DIRECTION)
        scales = np.abs(self.directions).max(1) / 127
        directions["scale"][:count] = scales
        directions["values"][:count] = np.rint(self.directions / scales[:, None])
        cues = [
            (term, topic, self.rarities[term], weights[topic])
            for term, weights in sorted(self.cues.items())
            for topic in np.flatnonzero(weights)
        ]
        return b"".join(
            part.tobytes() for part in (np.array([count, len(cues)], "<u4"), directions, np.array(cues, CUE))
        )

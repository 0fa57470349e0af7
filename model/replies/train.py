"""Fits the head of src/browser/pilot/assent.c: python -m model.replies.train [--test].

Build the target reply-features first, and Farebox again afterwards. In the data, "#" starts a domain, and
"+", "-" and "=" mark a confirmation, a refusal and a neutral sentence.
"""

import argparse
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GroupKFold, cross_val_predict

FOLDER = Path(__file__).parent
MARKS = "+-="
CONFIRMATION, REFUSAL, NEUTRAL = range(len(MARKS))
REFUSAL_COST = 10  # as in reply.c
# For each part of `struct assent_features`. Scaling a feature up weakens the penalty on its weight.
SCALES = np.repeat([0.17, 1.05, 0.33, 0.8, 1], [2 * 384, 384, 4096, 15, 1]).astype(np.float32)
PENALTY = 2.5

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Sentences:
    features: Floats
    labels: NDArray[np.int_]
    domains: NDArray[np.int_]


def sentences_in(name: str, build: Path) -> Sentences:
    domains = [block.splitlines()[1:] for block in (FOLDER / name).read_text().split("\n\n")]
    lines = [line for domain in domains for line in domain]
    texts = "".join(line[2:] + "\0" for line in lines).encode()
    command = [build / "reply-features", build / "farebox.model"]
    output = subprocess.run(command, input=texts, capture_output=True, check=True).stdout
    return Sentences(
        np.frombuffer(output, np.float32).reshape(len(lines), len(SCALES)),
        np.array([MARKS.index(line[0]) for line in lines]),
        np.repeat(range(len(domains)), [len(domain) for domain in domains]),
    )


def report(title: str, odds: Floats, labels: NDArray[np.int_]) -> None:
    yes = odds[:, CONFIRMATION]
    passes = (yes > REFUSAL_COST * odds[:, REFUSAL]) & (yes > odds[:, NEUTRAL])
    print(f"{title}: {(odds.argmax(1) == labels).mean():.1%} right, {odds.max(1).mean():.1%} expected")
    for label, name in enumerate(("confirmations", "refusals", "neutral sentences")):
        print(f"  {passes[labels == label].sum()} of {(labels == label).sum()} {name} pass as confirmations")


def fit(sentences: Sentences) -> Floats:
    """Ridge scores, calibrated on domains that they were not fitted to. Both steps fold into one matrix."""
    features, labels = sentences.features * SCALES, sentences.labels
    ridge = RidgeClassifier(PENALTY)
    scores = cross_val_predict(
        ridge, features, labels, groups=sentences.domains, cv=GroupKFold(5), method="decision_function"
    )
    calibration = LogisticRegression(C=100).fit(scores, labels)
    report("cross-validation", calibration.predict_proba(scores), labels)
    ridge.fit(features, labels)
    weights: Floats = (calibration.coef_ @ ridge.coef_ * SCALES).astype(np.float32)
    weights[:, -1] += calibration.coef_ @ ridge.intercept_ + calibration.intercept_
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--test", action="store_true", help="only score the saved head on the test domains")
    arguments = parser.parse_args()
    path = FOLDER.parent / "weights/replies.f32"
    if arguments.test:
        test = sentences_in("test.txt", arguments.build)
        weights = np.fromfile(path, np.float32).reshape(len(MARKS), -1)
        report("test", softmax(test.features @ weights.T, axis=1), test.labels)
    else:
        fit(sentences_in("train.txt", arguments.build)).tofile(path)


if __name__ == "__main__":
    main()

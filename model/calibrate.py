"""Makes the outputs honest probabilities, and turns the cost of each mistake into cutoffs."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_expit, log_softmax

# In units of what the turn costs on the heavy tier.
STANDARD_SAVES = 0.45  # against heavy
LIGHT_SAVES = 0.25  # against standard
HARD_BELOW_HEAVY = 3.3  # the work is done again, and the user's time and trust are lost
STANDARD_ON_LIGHT = 1.25
HARD_LEFT_UNSURE = 0.75  # the conversation's own model may be weaker than the heavy tier


def break_even(gain: float, loss: float) -> float:
    """The chance of `loss` at which risking it for `gain` is worth nothing."""
    return gain / (gain + loss)


def cutoffs() -> tuple[float, float, float]:
    """As in `struct cutoffs`: light, standard, heavy."""
    return (
        break_even(LIGHT_SAVES, STANDARD_ON_LIGHT),
        break_even(STANDARD_SAVES, HARD_BELOW_HEAVY),
        break_even(STANDARD_SAVES, HARD_LEFT_UNSURE),
    )


def choice_temperature(logits: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The best temperature, and the log loss at it."""

    def loss(temperature: float) -> float:
        return float(-log_softmax(logits / temperature, 1)[np.arange(len(labels)), labels].mean())

    best = minimize_scalar(loss, bounds=(0.3, 5))
    return float(best.x), float(best.fun)


def flag_temperature(logits: np.ndarray, labels: np.ndarray) -> float:
    """`labels` are 0, 1 or NaN."""
    signed = (logits * (2 * labels - 1))[~np.isnan(labels)]
    return float(
        minimize_scalar(lambda temperature: -log_expit(signed / temperature).mean(), bounds=(0.3, 5)).x
    )

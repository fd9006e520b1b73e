"""The paired test, with an interval that covers both the deals and the luck of training."""

import numpy as np


def seeded_difference(arm: np.ndarray, control: np.ndarray) -> dict[str, float]:
    """The mean of `arm` less `control`, from scores [seed, deal] on the same deals.

    Seeds and deals are crossed random effects. The variance is that of the paired deals, plus
    each side's variance between seeds beyond what the deals explain. The degrees of freedom are
    Satterthwaite's, and no fewer than those of the poorest estimate in the sum. With one seed a
    side, this is the paired t test.
    """
    from scipy import stats

    by_deal = arm.mean(0) - control.mean(0)
    variance = by_deal.var(ddof=1) / len(by_deal)
    noise = variance**2 / (len(by_deal) - 1)  # of that estimate, for the degrees of freedom
    for scores in (arm, control):
        if (seeds := len(scores)) > 1:
            between = scores.mean(1).var(ddof=1) / seeds
            residuals = scores - scores.mean(0) - scores.mean(1, keepdims=True) + scores.mean()
            within = (residuals**2).sum() / ((seeds - 1) * (len(by_deal) - 1)) / scores.size
            variance += max(between - within, 0)
            noise += between**2 / (seeds - 1)
    mean, error = float(by_deal.mean()), float(np.sqrt(variance))
    if not error:  # every deal gave the same, but a share of deals that we missed may not
        missed = 1 - 0.025 ** (1 / len(by_deal))
        reach = missed * float(np.ptp(np.concatenate([arm, control]))) if arm.std() else np.inf
        p = 2 * 0.5 ** len(by_deal) if mean else 1.0
        return {"difference": mean, "low": mean - reach, "high": mean + reach, "p": p}
    fewest = min(size for size in (*arm.shape, len(control)) if size > 1) - 1
    t = stats.t(max(variance**2 / noise, fewest))
    reach, p = t.ppf(0.975) * error, 2 * t.sf(abs(mean) / error)
    return {"difference": mean, "low": mean - reach, "high": mean + reach, "p": p}

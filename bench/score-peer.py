"""What `assay score FILE --json` computes, by scipy.stats.bootstrap: each entry's Best@3 and its expanded interval."""

import json
import sys

import numpy as np
import pandas as pd
from scipy import stats

path, mode = sys.argv[1:]

# Every task has three runs, so its Best@3 is their maximum.
best = pd.read_csv(path).groupby(["entry", "task"])["score"].max().unstack()
scores = best.to_numpy()
tasks = scores.shape[1]
tail = stats.norm.cdf(-np.sqrt(tasks / (tasks - 1)) * stats.t.ppf(0.975, tasks - 1))


def interval(sample, **options):
    return stats.bootstrap(
        (sample,),
        np.mean,
        n_resamples=10_000,
        vectorized=True,
        axis=-1,
        method="percentile",
        confidence_level=1 - 2 * tail,
        random_state=np.random.default_rng(0),
        **options,
    ).confidence_interval


if mode == "each":
    bounds = [interval(row) for row in scores]
else:
    # One call shares its resamples among the entries. Small batches are the fastest, and with none it takes 8 GB.
    bounds = zip(*interval(scores, batch=2))

rows = [
    {"entry": entry, "score": score, "low": low, "high": high}
    for entry, score, (low, high) in zip(best.index, scores.mean(axis=1), bounds)
]
json.dump({"entries": rows}, sys.stdout)

"""Inner and attempted speech in their first two principal components, after each map."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from app.compare_maps import TrialMeans

ATTEMPTED = {"label": "Attempted", "marker": "o", "color": "#0072B2"}
INNER = {"label": "Inner, held out", "marker": "x", "color": "#D55E00"}
PANEL_INCHES = 2.7


def draw(means: TrialMeans, path: Path) -> None:
    """A point a trial. Every panel has the axes of the unmapped trials, so that the maps can be compared."""
    unmapped = np.concatenate([means.attempted, means.inner["none"]])
    centre = unmapped.mean(axis=0)
    _, spreads, axes = np.linalg.svd(unmapped - centre, full_matrices=False)
    shares = spreads**2 / np.sum(spreads**2)
    figure = Figure((PANEL_INCHES * len(means.inner), PANEL_INCHES + 0.7), dpi=130, layout="constrained")
    panels = figure.subplots(1, len(means.inner), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (method, inner) in zip(panels, means.inner.items(), strict=True):
        for trials, style in ((means.attempted, ATTEMPTED), (inner, INNER)):
            panel.scatter(*axes[:2] @ (trials - centre).T, s=14, alpha=0.6, linewidths=1, **style)
        panel.set(title=method.capitalize(), xlabel=f"Component 1 ({shares[0]:.0%} of variance)")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel(f"Component 2 ({shares[1]:.0%})")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path)

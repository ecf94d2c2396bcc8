import matplotlib.pyplot as plt
import numpy as np
import pytest

from teachal_lib.experiments.figures import RULES
from teachal_lib.plots.curves import curves


def test_curves_are_drawn_on_the_given_axes_and_nowhere_else():
    results = RULES.stored()
    figure, axes = plt.subplots(2, 3)
    drawn = curves(results, "labels_by_round", ["IWAL"], ax=axes)
    assert list(drawn) == figure.axes and not figure.legends
    for ax, runs in zip(drawn, results.cases.values(), strict=True):
        means = runs["IWAL/labels_by_round"].mean(axis=0)
        np.testing.assert_allclose(ax.lines[0].get_ydata()[:-1], means, rtol=1e-6)
    with pytest.raises(ValueError, match="one axes for each of 6 cases"):
        curves(results, "labels_by_round", ["IWAL"], ax=axes[0, 0])
    plt.close(figure)

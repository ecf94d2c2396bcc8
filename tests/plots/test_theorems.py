import matplotlib.pyplot as plt
import numpy as np

from teachal_lib import plots
from teachal_lib.plots import theorems


def test_only_the_vacuous_rounds_are_shaded():
    figure, (ax,) = plots.panels(1)
    t = np.arange(1, 101)
    theorems.bound(t, 30 / t, ax=ax)
    (shaded,) = ax.collections[0].get_paths()
    assert (shaded.vertices[:, 0].min(), shaded.vertices[:, 0].max()) == (1, 30)
    plt.close(figure)


def test_prose_follows_the_bound():
    t = np.arange(1, 2001)
    assert theorems.first_round(t, t > 1234) == "at about round 1,200"
    assert theorems.first_round(t, t < 0) == "at no point up to round 2,000"


def test_a_plot_returns_its_axes_and_walks_share_one_legend_entry():
    figure, (other, current) = plots.panels(2)
    t, runs = np.arange(1, 6), np.ones((30, 5))
    assert theorems.band(t, runs, "IWAL") is current
    assert theorems.walks(t, runs, "BTAL", ax=other) is other
    plots.legend(figure)
    assert [text.get_text() for text in figure.legends[0].texts] == ["BTAL", "IWAL"]
    plt.close(figure)

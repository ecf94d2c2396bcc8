"""Show a summary: as sentences, as figures, and as one HTML file that needs nothing else."""

import base64
import io
import itertools
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from teachal_lib import plots
from teachal_lib.applied.comparison.repeats import RULES, YOURS, groups

type Results = dict[str, list[dict[str, Any]]]


def wording(row: dict[str, Any]) -> str:
    """A word for where the interval lies that compares a method's error with its baseline's."""
    low, high = row["difference_interval"]
    if low == high:  # every repeat gave the same, so they show nothing of the spread
        return "unclear"
    return "better" if high < 0 else "worse" if low > 0 else "unclear"


def findings(results: Results) -> list[str]:
    """The main results, a sentence each."""
    whole = {row["method"]: row for row in results["equal_rounds"]}  # the last limit stays
    rounds = whole["Passive"]["limit"]
    by_labels = {(row["method"], row["limit"]): row for row in results["equal_labels"]}
    limit = min(n for method, n in by_labels if method == "Staged" and n >= whole[method]["labels"])
    said = {
        "better": "clearly better than",
        "worse": "clearly worse than",
        "unclear": "not clearly different from",
    }
    sentences = [
        f"With {limit:,} random labels, logistic regression gets "
        f"{by_labels['Logistic regression', limit]['error']:.1%} of the test rows wrong. With "
        f"all {rounds:,}, it gets {whole['Logistic regression']['error']:.1%} wrong."
    ]
    for method, name in (
        ("Uncertainty", "Uncertainty sampling"),
        ("Staged", "The staged blend of three models"),
    ):
        row = by_labels[method, limit]
        sentences.append(
            f"{name} gets {row['error']:.1%} wrong with {row['labels']:,.0f} labels: "
            f"{said[wording(row)]} logistic regression on {limit:,} random ones."
        )

    def outcome(row: dict[str, Any]) -> str:
        return (
            f"{row['labels'] / rounds:.0%} of the labels. Its hyperplane gets {row['error']:.1%} "
            f"wrong: {said[wording(row)]} the one chosen with every label "
            f"({whole['Passive']['error']:.1%})."
        )

    least = min((whole[method] for method in RULES[1:]), key=lambda row: row["labels"])
    if least["labels"] > 0.99 * rounds:
        sentences.append("The book's pruning rules ask for all the labels, or very nearly.")
    else:
        sentences.append(
            f"Of the book's pruning rules, {least['method']} asks for least, {outcome(least)}"
        )
    return sentences + [
        f"Your rule {method.removesuffix(YOURS)} asks for {outcome(row)}"
        for method, row in whole.items()
        if method.endswith(YOURS)
    ]


def draw(
    results: Results, group: str, unit: str = "labels", y: str = "error", *, ax: Axes | None = None
) -> Axes:
    """Plot one group's mean `y`, "error" or "labels", against the limit on `unit`."""
    rows = pd.DataFrame(results[f"equal_{unit}"])
    ax = ax or plt.subplots()[1]
    markers = itertools.cycle("sD^vP")
    for method in groups(rows["method"])[group]:
        own = rows[rows["method"] == method]
        if unit == "labels":  # a curve ends where the method stops asking
            own = own[own["labels"].diff() != 0]
        x = own["labels" if unit == "labels" else "limit"]
        if method.endswith(YOURS):
            ax.plot(x, own[y], marker=next(markers), ms=4, lw=1, color="black", label=method)
        else:
            ax.plot(x, own[y], marker="o", ms=3, **plots.line(method))
    ax.set(title=group, xlabel="Labels" if unit == "labels" else "Rows seen")
    if y == "error":
        ax.set(xscale="log", ylabel="Test error")
        ax.xaxis.set_major_locator(LogLocator(base=4 if rows["limit"].max() > 500 else 2))
        ax.xaxis.set_minor_locator(NullLocator())
        ax.yaxis.set_major_formatter(lambda error, _: f"{100 * error:.3g}%")
    else:
        ax.set_ylabel("Labels asked for")
        ax.yaxis.set_major_formatter("{x:,.0f}")
        ax.locator_params(nbins=5)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.legend(fontsize=8.5)
    return ax


def render(name: str, summary: dict[str, Any]) -> str:
    """The report on the table called `name`. The user's text reaches it only as escaped text."""
    results = summary["results"]

    def image(group: str, unit: str, y: str) -> str:
        figure, buffer = Figure((4.8, 3.4)), io.BytesIO()
        draw(results, group, unit, y, ax=figure.subplots())
        figure.savefig(buffer, format="png", dpi=170)
        return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()

    cells = {(unit, r["method"], r["limit"]): r for unit, rows in results.items() for r in rows}
    limits = sorted({limit for *_, limit in cells})
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    return template.render(
        **summary,
        name=name,
        findings=findings(results),
        groups=groups(method for _, method, _ in cells),
        cells=cells,
        limits=limits if len(limits) <= 6 else [*limits[2:-1:2], limits[-1]],
        image=image,
        wording=wording,
    )

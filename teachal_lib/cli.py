"""The `teachal` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from teachal_lib.files import PACKAGE, book_root
lazy from teachal_lib.compare import compare as compare_rules
lazy from teachal_lib.publish import workspace
lazy from teachal_lib.publish.build import build as build_book


class _Commands(click.Group):
    """Report what a user can put right as a message, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ValueError, OSError, MemoryError) as error:
            raise click.ClickException(str(error) or type(error).__name__) from error


def _require(extra: str, *modules: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise click.ClickException(
                f"this needs {module}, from teachal's extra '{extra}'. "
                f'In a clone of the project, run: pip install ".[{extra}]"'
            )


def _own_book() -> Path:
    """Return the book for a command that changes it, which the installed copy is not for."""
    root = book_root()
    if root.is_relative_to(PACKAGE):
        raise click.ClickException("there is no book here. Run `teachal init DIR`, then `cd DIR`.")
    return root


def _workers(command: Callable[..., None]) -> Callable[..., None]:
    jobs = click.option("--jobs", default=-1, metavar="N", help="Processes (default: one a core).")
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
    return jobs(scheduler(command))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="teachal")
def main() -> None:
    """Two active-learning papers, made runnable, checkable and teachable."""


@main.command()
@click.option("--only", multiple=True, metavar="NAME", help="Run only this notebook or folder.")
@click.option(
    "-p", "--parameter", multiple=True, nargs=2, metavar="KEY VALUE", help="Set a parameter."
)
@click.option("--pdf", is_flag=True, help="Also print the book to _build/teachal.pdf.")
def build(only: tuple[str, ...], parameter: tuple[tuple[str, str], ...], pdf: bool) -> None:
    """Run the notebooks and render the book in _build/html.

    A notebook runs again only when it, its parameters, its files or the library changed.
    --only and -p may be repeated.
    """
    _require("book", "papermill", "jupyter_book")
    root = book_root()
    out = (root if Path.cwd().is_relative_to(root) else Path.cwd()) / "_build"
    build_book(root, out, only=only, parameters=dict(parameter), pdf=pdf, log=click.echo)


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Copy the editable book into DIR. It never overwrites a file."""
    copied, kept = workspace.init(folder)
    for path in kept:
        click.echo(f"Kept your {path}")
    click.echo(f"Copied {copied} files to {folder}. There, run `teachal build` or `teachal lab`.")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="[JUPYTER OPTIONS]")
def lab(options: tuple[str, ...]) -> None:
    """Open the notebooks that are here in JupyterLab: a book's, or a student's.

    Options such as --no-browser and --port=8890 are passed on to Jupyter.
    """
    _require("book", "jupyterlab")
    workspace.lab(workspace.nearest_notebooks() or _own_book(), options)


@main.command()
@click.option("--only", multiple=True, metavar="NAME", help="Recompute only this experiment.")
@_workers
def reproduce(only: tuple[str, ...], jobs: int, scheduler: str | None) -> None:
    """Recompute the paper-scale results in book/results.

    It needs the paper's data sets, and resumes where it was stopped.
    """
    _require("book", "jax", "optax")
    if scheduler:
        _require("dask", "distributed")
    from teachal_lib.experiments.reproduce import reproduce

    reproduce(_own_book(), only, jobs=jobs, scheduler=scheduler, log=click.echo)


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--label",
    required=True,
    metavar="COLUMN",
    help="The column to predict: its name, or its position from 1 (-1 is the last).",
)
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Where to write report.html and summary.json.",
)
@click.option("--positive", metavar="VALUE", help="Learn this class against all the others.")
@click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave out a column (repeatable).")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if ambiguous.")
@click.option("--encoding", metavar="NAME", help="The text's encoding, such as cp1250.")
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="FILE.py:CLASS",
    help="Add a rule of your own (repeatable).",
)
@click.option("--repeats", default=5, show_default=True, help="Random splits to average over.")
@click.option("--seed", default=0, show_default=True, help="Fixes every random choice.")
@_workers
def compare(file: Path, **options: Any) -> None:
    """Compare the rules on your own table."""
    _require("compare", "matplotlib", "jinja2")
    if options["scheduler"]:
        _require("dask", "distributed")
    compare_rules(file, **options, log=click.echo)

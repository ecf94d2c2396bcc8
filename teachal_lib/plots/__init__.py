"""Drawing. Importing this package sets the book's style for matplotlib and seaborn."""

from teachal_lib.plots.style import COLOURS, PALETTE, legend, line, panels, use_style

__all__ = ["COLOURS", "PALETTE", "legend", "line", "panels"]

use_style()

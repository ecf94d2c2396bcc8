"""Interactive figures. Each works in a page with no kernel, and its `live` form in JupyterLab."""

lazy from .base import Control, Widget
lazy from .by_hand.algorithm1 import step_algorithm1
lazy from .by_hand.algorithm2 import step_algorithm2
lazy from .by_hand.queries import step_queries
lazy from .candidates import candidate_set, front_page
lazy from .curves import Band, Curves, beside
lazy from .game import query_game
lazy from .guarantees import bounds
lazy from .hull import self_improvement
lazy from .stepper import label_and_seed

__all__ = [
    "Band",
    "Control",
    "Curves",
    "Widget",
    "beside",
    "bounds",
    "candidate_set",
    "front_page",
    "label_and_seed",
    "query_game",
    "self_improvement",
    "step_algorithm1",
    "step_algorithm2",
    "step_queries",
]

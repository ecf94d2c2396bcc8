"""Rewrite a self-check for students, so that it holds neither its answer nor the way to it."""

import ast
import builtins

from teachal_lib.publish.source import Json, Notebook, text

NOT_RUN = "# This self-check is missing, because the book was built without running this page."
GUARD = """if [{names}] != {values!r}:
    page.say("This check knows the answer only for the parameters that the notebook came with.")
else:"""


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    """The names that `node` reads (`ast.Load`) or binds (`ast.Store`)."""
    nodes = list(ast.walk(node))
    found = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
    if use is ast.Store:
        found |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)} | _imported(node)
    return found


def _imported(node: ast.AST) -> set[str]:
    aliases = (n for n in ast.walk(node) if isinstance(n, ast.alias))
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def _needed(node: ast.AST, before: list[ast.stmt]) -> list[ast.stmt]:
    """The statements of `before` that `node` depends on."""
    lines: list[ast.stmt] = []
    wanted = _names(node, ast.Load)
    for line in reversed(before):
        if wanted & _names(line, ast.Store):
            lines.insert(0, line)
            wanted |= _names(line, ast.Load)
    return lines


def _constants(nb: Notebook) -> set[str]:
    """The names that no parameter can change: those that are imported or built in."""
    names = set(vars(builtins))
    for cell in nb.content["cells"]:
        try:
            names |= _imported(ast.parse(text(cell))) if cell["cell_type"] == "code" else set()
        except SyntaxError:  # IPython's own syntax
            continue
    return names


def sealed(nb: Notebook, cell: Json) -> str:
    """Return the code of an executed self-check, with each expected value replaced by its seal.

    Of the cell's other statements, only those stay that the student's side of a check needs.
    """
    records = [output.get("metadata", {}).get("teachal_seal") for output in cell["outputs"]]
    if not (seals := list(filter(None, records))):
        return NOT_RUN
    body = ast.parse(text(cell)).body
    checks = {}
    for number, line in enumerate(body):
        match line:
            case ast.Expr(ast.Call(ast.Attribute(_, "check"), [_, _, _]) as call):
                checks[number] = call
    if len(checks) != len(seals):
        raise ValueError(
            f"{nb.name}.ipynb: write each self-check as a statement of its own, "
            "page.check(name, got, expected), outside any loop or function"
        )
    lines: list[str] = []
    for (number, call), seal in zip(checks.items(), seals, strict=True):
        expected = ast.Expr(call.args.pop())
        call.keywords = [ast.keyword(key, ast.Constant(value)) for key, value in seal.items()]
        before = [line for n, line in enumerate(body[:number]) if n not in checks]
        kept = _needed(call, before)
        lines += [line for line in map(ast.unparse, kept) if line not in lines]
        secret = ast.Module([*(line for line in before if line not in kept), expected], [])
        if _names(secret, ast.Load) - _names(secret, ast.Store) - _constants(nb):
            guard = GUARD.format(names=", ".join(nb.defaults), values=list(nb.defaults.values()))
            lines.append(f"{guard}\n    {ast.unparse(call)}")
        else:
            lines.append(ast.unparse(call))
    return "\n".join(lines)

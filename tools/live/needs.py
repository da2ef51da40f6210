"""Work out which of a chapter's earlier code a cell needs, from the names that it reads."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

# Methods that change their object even when their result is used, as in `last = terms.pop()`.
CHANGING_METHODS = {"pop", "popitem", "popleft", "setdefault", "fit"}
# The only calls that change a module. `np.testing.assert_allclose(...)` leaves `np` as it was.
MODULE_SETTINGS = {"set_printoptions", "seterr", "seed", "simplefilter", "filterwarnings"}


@dataclass(frozen=True)
class Cell:
    """A code cell: as the reader has it, as the book has it, and what messages call it."""

    source: str
    original: str
    label: str = "cell"
    exercise: bool = False

    @property
    def edited(self) -> bool:
        """Whether the reader has changed it."""
        return self.source != self.original


@dataclass
class Names:
    """What some code does with the chapter's names."""

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    generators: set[str] = field(default_factory=set)  # of random numbers: each use changes one
    functions: dict[str, "Names"] = field(default_factory=dict)  # what each does when called


@dataclass(eq=False)
class Step:
    """The smallest piece that is run by itself: a statement, or all of a cell that was edited."""

    cell: int
    source: str  # with blank lines above it, so that a traceback gives the cell's line numbers
    names: Names
    needs: list["Step"] = field(default_factory=list)

    @property
    def writes(self) -> set[str]:
        """The names whose values are different afterwards."""
        return self.names.binds | self.names.changes


class _Reader(ast.NodeVisitor):
    """Collect the names of one scope, in the order in which Python meets them."""

    def __init__(self, modules: set[str]) -> None:
        self.names, self.modules = Names(), modules

    def read(self, nodes: Iterable[ast.AST | None]) -> Names:
        for node in filter(None, nodes):
            self.visit(node)
        return self.names

    def _inner(self, nodes: Iterable[ast.AST | None]) -> Names:
        """Read a scope within this one, and keep what it does to the names outside it."""
        inner = _Reader(self.modules).read(nodes)
        for function in inner.functions.values():
            inner.reads |= function.reads
        return Names(reads=inner.reads - inner.binds, changes=inner.changes - inner.binds)

    def _change(self, node: ast.expr) -> None:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            self.visit_Name(ast.Name(node.id, ast.Load()))
            self.names.changes.add(node.id)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.names.binds.add(node.id)
        elif node.id not in self.names.binds:
            self.names.reads.add(node.id)

    def visit_arg(self, node: ast.arg) -> None:
        self.names.binds.add(node.arg)

    def visit_alias(self, node: ast.alias) -> None:
        name = node.asname or node.name.partition(".")[0]
        self.names.binds.add(name)
        self.names.imports.add(name)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.read([node.value, *node.targets])
        if isinstance(node.value, ast.Call) and ast.unparse(node.value.func).endswith(
            "default_rng"
        ):
            self.names.generators |= set(map(ast.unparse, node.targets))

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._change(node.target)
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        self.read([node.iter, node.target, *node.body, *node.orelse])

    def visit_Subscript(self, node: ast.Subscript | ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._change(node)
        self.generic_visit(node)

    visit_Attribute = visit_Subscript

    def visit_Expr(self, node: ast.Expr) -> None:
        """A method that is called for no result, as in `terms.append(term)`, changes its object."""
        if isinstance(node.value, ast.Call) and isinstance(
            method := node.value.func, ast.Attribute
        ):
            owner = ast.unparse(method).partition(".")[0]
            if owner not in self.modules or method.attr in MODULE_SETTINGS:
                self._change(method)
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        method = node.func
        changing = isinstance(method, ast.Attribute) and method.attr in CHANGING_METHODS
        if changing and ast.unparse(method).partition(".")[0] not in self.modules:
            self._change(method)
        self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        if isinstance(node, ast.FunctionDef):
            notes = [arg.annotation for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]
            self.read([*node.args.defaults, *node.args.kw_defaults, *notes, node.returns])
        body = self._inner(ast.iter_child_nodes(node))
        self.read(node.decorator_list)
        if isinstance(node, ast.ClassDef):  # its bases and fields are evaluated at once
            self.names.reads |= body.reads - self.names.binds - {node.name}
        self.names.functions[node.name] = body
        self.names.binds.add(node.name)

    visit_ClassDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.expr) -> None:
        if loops := getattr(node, "generators", None):
            self.visit(loops[0].iter)  # evaluated outside, so `[x for x in x]` reads x
        inner = self._inner(ast.iter_child_nodes(node))
        self.names.reads |= inner.reads - self.names.binds
        self.names.changes |= inner.changes

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_Lambda


def _statements(source: str) -> list[ast.stmt]:
    """Parse a cell. One that cannot be parsed names nothing, and shows its error when it is run."""
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):
        return []


def _pieces(source: str) -> list[str]:
    """Cut a cell into its statements, and its imports into one for each name."""
    lines, pieces = source.split("\n"), []
    for node in _statements(source):
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        if isinstance(node, ast.ImportFrom):
            texts = [f"from {node.module} import {ast.unparse(name)}" for name in node.names]
        else:
            texts = ["\n".join(lines[first - 1 : node.end_lineno])]
        pieces += ["\n" * (first - 1) + text for text in texts]
    return list(dict.fromkeys(pieces))  # `a = 1; b = 2` is one piece, not two


class _Scope:
    """Which step last wrote each name, as we read down the chapter."""

    def __init__(self) -> None:
        self.writers: dict[str, Step] = {}
        self.functions: dict[str, Names] = {}
        self.generators: set[str] = set()
        self.modules: set[str] = set()

    def step(self, cell: int, source: str) -> Step:
        """Make the next step, and link it to the steps that it needs."""
        names = _Reader(self.modules).read(_statements(source))
        functions = self.functions | names.functions
        # Only a function that is used reads its names: one that is merely defined does not.
        used = {node.id for node in _loads(source)} & names.functions.keys()
        waiting, seen = names.reads | used, set()
        while waiting:
            seen.add(name := waiting.pop())
            if name in functions:
                names.reads |= functions[name].reads
                names.changes |= functions[name].changes
                waiting |= functions[name].reads - seen
        names.changes |= names.reads & self.generators
        wanted = sorted(names.reads & self.writers.keys())
        return Step(cell, source, names, [self.writers[name] for name in wanted])

    def add(self, step: Step, keep: Iterable[str] = ()) -> None:
        """Record what a step writes, apart from the names to `keep` as they are."""
        names, writes = step.names, step.writes.difference(keep)
        self.writers |= dict.fromkeys(writes, step)
        bound = names.binds & writes
        self.functions = {k: v for k, v in self.functions.items() if k not in bound}
        self.functions |= {k: v for k, v in names.functions.items() if k in bound}
        self.generators = (self.generators - bound) | (names.generators & bound)
        self.modules = (self.modules - bound) | (names.imports & bound)


def _loads(source: str) -> list[ast.Name]:
    nodes = [node for statement in _statements(source) for node in ast.walk(statement)]
    return [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]


def plan(cells: Sequence[Cell]) -> list[Step]:
    """List, in order, the steps of the earlier cells that the last cell needs.

    An answer never replaces a name of the chapter's own, and only later exercises can use it.
    """
    *earlier, last = cells
    scope, steps, chapter_names = _Scope(), [], set[str]()
    for number, cell in enumerate(earlier):
        if cell.exercise and not last.exercise:
            continue
        whole = cell.edited and not (cell.exercise and _statements(cell.source))
        for source in [cell.source] if whole else _pieces(cell.source):
            step = scope.step(number, source)
            if whole and not _statements(source):  # broken, and needed by all that needed it
                step.names.binds |= _Reader(set()).read(_statements(cell.original)).binds
            scope.add(step, keep=chapter_names if cell.exercise else ())
            chapter_names |= set() if cell.exercise else step.writes
            steps.append(step)
    needed = set(scope.step(len(earlier), last.source).needs)
    for step in reversed(steps):
        if step in needed:
            needed.update(step.needs)
    return [step for step in steps if step in needed]

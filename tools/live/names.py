"""Find the names that some code reads, binds and changes, without running it."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

# Methods that change their object even when their result is used, as in `last = terms.pop()`.
CHANGING_METHODS = {"pop", "popitem", "popleft", "setdefault", "fit"}
# The only calls that change a module. `np.testing.assert_allclose(...)` leaves `np` as it was.
MODULE_SETTINGS = {"set_printoptions", "seterr", "seed", "simplefilter", "filterwarnings"}


@dataclass
class Names:
    """What some code does with the chapter's names."""

    reads: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)  # read at all, even after it is bound here
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    generators: set[str] = field(default_factory=set)  # of random numbers: each use changes one
    functions: dict[str, "Names"] = field(default_factory=dict)  # what each does when called
    changes_arguments: bool = False  # said of a function
    # Calls for no result, such as `grow(terms)`: the function, and the names that it is given.
    commands: list[tuple[str, set[str]]] = field(default_factory=list)


class _Reader(ast.NodeVisitor):
    """Collect the names of one scope, in the order in which Python meets them."""

    def __init__(self, modules: set[str]) -> None:
        self.names, self.modules = Names(), modules
        self.parameters: set[str] = set()
        self.globals: set[str] = set()

    def read(self, nodes: Iterable[ast.AST | None]) -> Names:
        for node in filter(None, nodes):
            self.visit(node)
        return self.names

    def _inner(self, nodes: Iterable[ast.AST | None]) -> Names:
        """Read a scope within this one, and keep what it does to the names outside it."""
        reader = _Reader(self.modules)
        inner = reader.read(nodes)
        for function in inner.functions.values():
            inner.reads |= function.reads
        local = inner.binds - reader.globals
        return Names(
            reads=(inner.reads | reader.globals) - local,
            changes=(inner.changes | reader.globals) - local,
            changes_arguments=bool(inner.changes & reader.parameters),
        )

    def _use(self, names: set[str]) -> None:
        self.names.used |= names
        self.names.reads |= names - self.names.binds

    def _change(self, node: ast.expr) -> None:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            self._use({node.id})
            self.names.changes.add(node.id)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.names.binds.add(node.id)
        else:
            self._use({node.id})

    def visit_Global(self, node: ast.Global) -> None:
        self.globals.update(node.names)

    def visit_If(self, node: ast.If) -> None:
        """A name that may not be bound here may keep its earlier value."""
        before = set(self.names.binds)
        self.generic_visit(node)
        self.names.reads |= self.names.binds - before

    def visit_arg(self, node: ast.arg) -> None:
        self.names.binds.add(node.arg)
        self.parameters.add(node.arg)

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
        """A call for no result, such as `terms.append(term)`, is made to change something."""
        self.generic_visit(node)
        match node.value:
            case ast.Call(ast.Attribute(attr="shuffle"), [shuffled, *_]):
                self._change(shuffled)
            case ast.Call(ast.Attribute() as method):
                if not self._in_module(method) or method.attr in MODULE_SETTINGS:
                    self._change(method)
            case ast.Call(ast.Name(function), arguments):
                given = {argument.id for argument in arguments if isinstance(argument, ast.Name)}
                self.names.commands.append((function, given))

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        method = node.func
        changing = isinstance(method, ast.Attribute) and method.attr in CHANGING_METHODS
        if changing and not self._in_module(method):
            self._change(method)

    def _in_module(self, method: ast.expr) -> bool:
        return ast.unparse(method).partition(".")[0] in self.modules | self.names.imports

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        if isinstance(node, ast.FunctionDef):
            notes = [arg.annotation for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]
            self.read([*node.args.defaults, *node.args.kw_defaults, *notes, node.returns])
        body = self._inner(ast.iter_child_nodes(node))
        self.read(node.decorator_list)
        if isinstance(node, ast.ClassDef):  # its bases and fields are evaluated at once
            self._use(body.reads - {node.name})
        self.names.functions[node.name] = body
        self.names.binds.add(node.name)

    visit_ClassDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.expr) -> None:
        if loops := getattr(node, "generators", None):
            self.visit(loops[0].iter)  # evaluated outside, so `[x for x in x]` reads x
        inner = self._inner(ast.iter_child_nodes(node))
        self._use(inner.reads)
        self.names.changes |= inner.changes

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_Lambda


def statements(source: str) -> list[ast.stmt]:
    """Parse a cell. One that cannot be parsed names nothing, and shows its error when it is run."""
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):
        return []


def names_in(source: str, modules: set[str]) -> Names:
    """Describe some code, given which of the chapter's names are modules or come from one."""
    return _Reader(modules).read(statements(source))

"""No large import circle in the core, counting the imports that import-linter passes over."""

import ast
from pathlib import Path

CORE = Path(__file__).parents[2] / "core"
LARGEST = 5
#: The layers below may name these in annotations.
FACES = {"World", "Entity", "Group"}


def imports(tree, package, annotating=False):
    """Every dotted name that a module imports, anywhere in it."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Import):
            yield from (it.name for it in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            base = ".".join(filter(None, (above, node.module)))
            yield from (
                f"{base}.{it.name}" for it in node.names if not (annotating and it.name in FACES)
            )
        else:
            guarded = isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)
            yield from imports(node, package, annotating or guarded)


def circles(root, prefix):
    """The sets of modules that all reach each other."""
    named = {}
    for file in root.rglob("*.py"):
        package = ".".join((prefix, *file.parent.relative_to(root).parts))
        module = package if file.stem == "__init__" else f"{package}.{file.stem}"
        named[module] = list(imports(ast.parse(file.read_bytes()), package))
    edges = {
        module: {it if it in named else it.rpartition(".")[0] for it in names} & named.keys()
        for module, names in named.items()
    }

    def reached(start):
        found, new = set(), {start}
        while new:
            found |= new
            new = {it for module in new for it in edges[module]} - found
        return found

    reach = {module: reached(module) for module in edges}
    return {frozenset(it for it in reach[module] if module in reach[it]) for module in edges}


def test_no_circle_in_the_core_is_larger_than_five_modules():
    large = [sorted(it) for it in circles(CORE, "prismcade.core") if len(it) > LARGEST]
    assert large == []


def test_hidden_imports_count_but_annotations_of_the_three_faces_do_not(tmp_path):
    for name, text in {
        "a": "def f():\n    import top.b",
        "b": "if TYPE_CHECKING:\n    from top.c import Run",
        "c": "from . import a, d",
        "d": "if TYPE_CHECKING:\n    from top.a import World",
    }.items():
        (tmp_path / f"{name}.py").write_text(text)
    assert circles(tmp_path, "top") == {
        frozenset({"top.a", "top.b", "top.c"}),
        frozenset({"top.d"}),
    }

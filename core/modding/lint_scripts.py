"""Warnings for scripts in a plugin's Python that would silently never run."""

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from prismcade.core.content.files import FileError, read_text
from prismcade.core.errors import Fault
from prismcade.core.modding.plugins import Plugin


def lint_scripts(plugin: Plugin, bound: Collection[Path]) -> list[Fault]:
    """`bound` holds the Python files that belong to a piece of content."""
    main = Path(plugin.module.__file__ or "").resolve()
    beside = [file.with_suffix(".py").resolve() for file in plugin.source.files]
    found = []
    for path in dict.fromkeys((main, *beside, *sorted(bound))):
        try:
            tree = ast.parse(read_text(path))
        except (FileError, SyntaxError, ValueError):
            continue  # there is no such file, or importing it tells of the mistake
        remarks = list(_never_yielded(tree))
        if path in bound or path in beside:
            remarks += _unbound(tree, path.stem, path in bound)
        found += [Fault(plugin.source.name, str(path), line, text) for line, text in remarks]
    return found


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """All of a function, but for the insides of those within it."""
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            yield from _own_nodes(node)


def _takes_time(function: ast.FunctionDef) -> bool:
    waits = any(isinstance(it, ast.Yield | ast.YieldFrom) for it in _own_nodes(function))
    return waits and not function.decorator_list


def _never_yielded(tree: ast.Module) -> Iterator[tuple[int, str]]:
    methods = {it for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for it in node.body}
    functions = [
        it for it in ast.walk(tree) if isinstance(it, ast.FunctionDef) and it not in methods
    ]
    instant = {it.name for it in functions if not _takes_time(it)}
    slow = {it.name for it in functions} - instant
    for node in ast.walk(tree):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in slow:
                advice = f"in a script write `yield {name}(...)`, and in a hook use `world.run`"
                yield node.lineno, f"{name}() takes time, so this call does nothing: {advice}"


def _unbound(tree: ast.Module, stem: str, bound: bool) -> Iterator[tuple[int, str]]:
    names = [it for it in ast.walk(tree) if isinstance(it, ast.Name | ast.alias)]
    used = {it.id if isinstance(it, ast.Name) else it.asname or it.name for it in names}
    functions = [it for it in tree.body if isinstance(it, ast.FunctionDef)]
    if bound and "script" in {*used, *(it.name for it in functions)}:
        return
    for function in [it for it in functions if it.name not in used]:
        arguments = [it.arg for it in function.args.args]
        if function.name == "script":
            yield function.lineno, f"'script' is never run: {stem}.toml defines no '{stem}'"
        elif arguments == ["self"] and _takes_time(function):
            advice = "name it `script`" + ("" if bound else f", and define '{stem}' in {stem}.toml")
            yield function.lineno, f"'{function.name}' is never run: {advice}"

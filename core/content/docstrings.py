"""Reads the strings written under attributes, which Python itself does not keep."""

import ast
import functools
import inspect
import itertools
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from prismcade.core.content.files import FileError, read_text


def summary(thing: object) -> str:
    """The docstring of a class or function on one line."""
    return " ".join((thing.__doc__ or "").split())


def attribute_doc(cls: type, name: str) -> str:
    """What is written under an attribute, in a class or the nearest base that says anything."""
    found = (attribute_docs(base.__module__, base.__name__).get(name) for base in cls.__mro__)
    return next(filter(None, found), "")


def attribute_docs(module: str, cls: str = "") -> Mapping[str, str]:
    """The attributes that a class assigns, in order, each with its text. No class: the module's."""
    return _read(getattr(sys.modules.get(module), "__file__", None) or "").get(cls, {})


@functools.cache
def _read(file: str) -> dict[str, dict[str, str]]:
    try:
        tree = ast.parse(read_text(Path(file))) if file.endswith(".py") else ast.parse("")
    except (FileError, SyntaxError):
        return {}
    docs = {"": dict(_documented(tree.body))}
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            setup = (it for it in node.body if isinstance(it, ast.FunctionDef))
            inner = [line for it in setup if it.name == "__init__" for line in it.body]
            docs[node.name] = dict(_documented(inner, "self")) | dict(_documented(node.body))
    return docs


def _documented(body: Sequence[ast.stmt], owner: str = "") -> Iterator[tuple[str, str]]:
    for statement, after in itertools.zip_longest(body, body[1:]):
        match statement:
            case ast.AnnAssign(target=target) | ast.Assign(targets=[target]):
                holder, _, name = ast.unparse(target).rpartition(".")
            case _:
                continue
        match after:
            case ast.Expr(value=ast.Constant(value=str(text))) if holder == owner:
                yield name, " ".join(inspect.cleandoc(text).split())
            case _ if holder == owner:
                yield name, ""

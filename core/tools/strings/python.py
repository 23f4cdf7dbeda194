"""The texts in Python source. An f-string is one text, with placeholders."""

import ast
import re
from collections.abc import Iterator

from prismcade.core.tools.strings.prose import (
    Found,
    Parts,
    Slot,
    has_words,
    in_a_row,
    is_prose,
    joined,
    marked_lines,
)

#: What these are given is for programs or for authors.
_UNSEEN = re.compile(
    r"(?!User|Usage|File|Pack)\w*(Error|Exception)|Lint|TypeVar|NewType|print|log|compile|sub"
    r"|(full)?match|search|(find(all|iter))|r?split|r?partition|(starts|ends)with"
    r"|remove(prefix|suffix)|(get|set|has)attr|str[fp]time|cast|glob|checked|within|frombuffer"
)
_FOR_AUTHORS = re.compile(r"_?lint(_\w+)?|__attrs_post_init__|__repr__")
#: The first thing that these are given is shown, whatever it looks like.
_SHOWN = ("text", "title", "paragraph", "notice", "ask", "Option")
_FORMAT = re.compile(r"\{(\w*)(?:[!:][^{}]*)?\}")
_WRAPPERS = (
    "str",
    "int",
    "round",
    "len",
    "max",
    "min",
    "abs",
    "join",
    "upper",
    "lower",
    "get",
    "capitalize",
)


def texts_in_python(source: str) -> Iterator[Found]:
    """Raises SyntaxError."""
    marked = marked_lines(source)
    waiting: list[tuple[ast.AST, bool]] = [(ast.parse(source), False)]
    while waiting:
        node, shown = waiting.pop()
        inner: list[ast.AST] = []
        if isinstance(node, ast.stmt) and node.lineno in marked:
            continue
        if variants := _variants(node, inner):
            texts = filter(has_words if shown else is_prose, map(joined, variants))
            yield from (Found(it, getattr(node, "lineno", 0)) for it in texts)
        elif not _is_unseen(node):
            inner = [it for name, it in _children(node) if name not in ("annotation", "returns")]
        first = node.args[:1] if isinstance(node, ast.Call) and _name(node.func) in _SHOWN else []
        if isinstance(node, ast.IfExp) and shown:
            first = [node.body, node.orelse]
        waiting += [(it, it in first) for it in reversed(inner)]


def _children(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    for name, value in ast.iter_fields(node):
        values = value if isinstance(value, list) else [value]
        yield from ((name, it) for it in values if isinstance(it, ast.AST))


def _is_unseen(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Assert() | ast.Compare():
            return True
        case ast.FunctionDef(name=name):
            return bool(_FOR_AUTHORS.fullmatch(name))
        case ast.Assign(targets=[ast.Name(id="__all__" | "__slots__")]):
            return True
        case ast.Call(func=ast.Attribute(value=ast.Name(id="registry"), attr="field" | "hook")):
            return True
        case ast.Call(func=function):
            return bool(_UNSEEN.fullmatch(_name(function)))
    return False


def _variants(node: ast.AST, inner: list[ast.AST]) -> list[Parts]:
    """The texts that it may be, if it is text. `inner` gains what may hold more."""
    match node:
        case ast.Constant(value=str(text)):
            return [[text]]
        case ast.JoinedStr(values=values):
            return in_a_row([_variants(it, inner) for it in values])
        case ast.FormattedValue(
            value=ast.IfExp(body=ast.Constant(str(a)), orelse=ast.Constant(str(b)))
        ):
            return [[a], [b]]
        case ast.FormattedValue(value=ast.BinOp(left=ast.Constant(str(text)), op=ast.Mult())):
            return [[""], [text]]
        case ast.FormattedValue(value=value):
            inner.append(value)
            return [[Slot(_name(value))]]
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="format")):
            inner += [*node.args, *node.keywords]
            return [[Slot(it) if at % 2 else it for at, it in enumerate(_FORMAT.split(text))]]
        case ast.BinOp(op=ast.Add(), left=left, right=right):
            within: list[ast.AST] = []
            sides = [_variants(it, within) or _worked_out(it, within) for it in (left, right)]
            whole = in_a_row(sides)
            if any(isinstance(it, str) for parts in whole for it in parts):
                inner += within
                return whole
    return []


def _worked_out(node: ast.AST, inner: list[ast.AST]) -> list[Parts]:
    """Empty for what has words of its own, such as a sentence that is sometimes added."""
    constants = (it.value for it in ast.walk(node) if isinstance(it, ast.Constant))
    if any(isinstance(it, str) and " " in it for it in constants):
        return []
    inner.append(node)
    return [[Slot(_name(node))]]


def _name(node: ast.AST) -> str:
    """What a translator might call its value."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(slice=ast.Constant(value=str(key))):
            return re.split(r"\W", key)[-1]
        case ast.Call(func=ast.Name(id="len")):
            return "count"
        case ast.Call(func=function, args=arguments) if _name(function) in _WRAPPERS:
            named = (*arguments, *ast.iter_child_nodes(function))
            return next(filter(None, map(_name, named)), "")
        case ast.Call(func=ast.Attribute(attr="control" | "label")):
            return "key"
        case ast.Call(func=inner) | ast.Subscript(value=inner) | ast.IfExp(body=inner):
            return _name(inner)
        case ast.BinOp(left=left, right=right) | ast.BoolOp(values=[left, right, *_]):
            return _name(left) or _name(right)
    return ""

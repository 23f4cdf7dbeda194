"""Writes docs/reference/ from the source. With --check, it only names the pages that are stale."""

import importlib
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from reference_blocks import Blocks, bounds, code, doc, keys, nested, signature, table, takes

import prismcade
from prismcade.core import errors, hooks
from prismcade.core.content import shapes
from prismcade.core.content.declarations import TABLES
from prismcade.core.content.docstrings import attribute_doc, attribute_docs, summary
from prismcade.core.content.shapes import Table, table_of
from prismcade.core.declared import noun
from prismcade.core.modding.implementations import SPECS
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.modding.lua import api
from prismcade.core.sim.model import definitions, events, inputs, values
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.fields import FIELDS
from prismcade.core.tools import stubs

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "reference"
MODULES = ("prismcade", "prismcade.exact", "prismcade.plugins.kit", "prismcade.testing")
#: Authors are handed these, whether or not they can import them.
HANDED_OUT = (inputs.Input, inputs.Prompt, events.Effect, errors.Fault)


def stock(library: Library, named: dict[str, Any]) -> dict[str, Any]:
    """Leave out what the plugins that happen to be installed have added."""
    ours = {"", *(source.name for source in library.catalog.sources if source.stock)}
    return {name: it for name, it in named.items() if name.rpartition(":")[0] in ours}


def hooks_page(library: Library) -> Blocks:
    yield from ("# Hooks", doc(hooks), "The events are described in [the Python API](python.md).")
    for name in SPECS:
        spec = getattr(hooks, name)
        yield from (f"## {name}", code(signature(spec, name)), doc(spec))
    yield "## Hooks that the games declare"
    yield (
        "A listener of a [declared hook](../hooks-and-fields.md#hooks) may take `world`, `event` "
        "and `entity`. Setting a value or cancelling matters only where the hook says so."
    )
    yield table(
        ("Hook", "Values", "Fires when"),
        (
            (
                f"`{id}`",
                ", ".join(f"`{k}` ({noun(v)})" for k, v in it.defaults.items()),
                it.description,
            )
            for id, it in stock(library, dict(library.blueprint.hooks.by_id)).items()
        ),
    )


def kinds_page(library: Library) -> Blocks:
    yield "# Kinds of content"
    yield (
        "`[KIND.name]` defines a piece of content. It takes the keys below, `extends`, and any "
        "[verbs](verbs.md). Times are in seconds, lengths in pixels and angles in degrees."
    )
    yield "The simple shapes are " + ", ".join(f"`{it}`" for it in values.SHAPES) + "."
    kinds = stock(library, library.kinds)
    names = {cls: name for name, cls in kinds.items()}
    bases = (base for cls in kinds.values() for base in cls.__mro__[-2:0:-1] if base not in names)
    shared = {base: f"Any {base.__name__.lower()}" for base in bases if hasattr(base, "pool")}
    names, tables = shared | names, dict[str, Table]()
    anchors = {
        cls: re.sub(r"[^\w-]", "", name.lower().replace(" ", "-")) for cls, name in names.items()
    }
    for cls, name in names.items():
        base = next((it for it in cls.__mro__[1:] if it in names), None)
        yield from (f"## {name}", doc(cls))
        notes = [f"It has the keys of [{names[base].lower()}](#{anchors[base]})."] if base else []
        if cls.pool and cls not in shared:
            notes.append(f"`appears` puts it in the pool `{cls.pool}`.")
        yield from (" ".join(notes), keys(table_of(cls), tables, base and table_of(base)))
    yield "## Declarations"
    link = "[are not content](../hooks-and-fields.md)"
    yield f"These {link}: they take no verbs, `extends` or patches."
    for name, cls in TABLES.items():
        yield from (f"### {name}", doc(cls), keys(table_of(cls), tables))
    yield from nested(tables)


def verbs_page(library: Library) -> Blocks:
    yield "# Verbs for TOML"
    yield (
        "A table such as `[enemy.yeti.chase]` gives content a behaviour. The kit's verbs have bare "
        "names, and its newer ones [may be written so](../plugins.md#verbs). A game's own have its "
        "namespace, which its own content leaves out."
    )
    tables: dict[str, Table] = {}
    names: dict[type, str] = {}
    group = None
    for name, verb in stock(library, library.verbs).items():
        if group != (group := name.rpartition(":")[0].replace(STOCK, "")):
            yield f"## Verbs of {group or 'the kit'}"
        yield f"### {name}"
        if (first := names.setdefault(verb, name)) != name:
            yield f"Another name for [`{first}`](#{first.replace(':', '')})."
        else:
            yield from (doc(verb), keys(table_of(verb), tables))
    yield from nested(tables)


def script_verbs_page(library: Library) -> Blocks:
    yield "# Verbs for scripts"
    yield (
        "Every entity has these as methods, under the same names in both languages. Python must "
        "`yield` one that takes time; Lua just calls it, and names arguments in a last table."
    )
    yield code("yield self.dash(distance=400)") + "\n\n```lua\nself:dash({ distance = 400 })\n```"
    modules = set()
    for name, verb in stock(library, dict(library.blueprint.script_verbs)).items():
        if verb.__module__ not in modules:
            modules.add(verb.__module__)
            heading, _, rest = doc(sys.modules[verb.__module__]).partition(".")
            yield from (f"## {heading}", rest.strip())
        prefix = "yield " if inspect.isgeneratorfunction(verb) else ""
        head = signature(verb, f"{prefix}self.{name.rpartition(':')[2]}", 1)
        yield from (f"### {name}", code(head.removesuffix(" -> Steps")), doc(verb))


def fields_page(library: Library) -> Blocks:
    yield "# Entity fields"
    yield (
        'The numbers that every entity has. Read one as `entity["speed"]`, or for a whole group as '
        '`group["speed"]`; modifiers work on all of them. A key of the same name, or the table '
        "`fields`, gives the starting value. Held gear multiplies a shared field by its holder's."
    )
    added = stock(library, dict(library.blueprint.fields))
    yield table(
        ("Field", "Default", "Range", "Shared", "Meaning"),
        (
            (f"`{name}`", f"{it.default:g}", bounds(it.low, it.high), "yes" * it.shared, meaning)
            for name, it in {**FIELDS, **added}.items()
            for meaning in [
                it.description if name in added else doc(getattr(prismcade.Entity, name))
            ]
        ),
    )


def python_class(cls: type, exported: Iterable[object]) -> Blocks:
    """A class's public members, but for those of a base that has a section of its own."""
    parents = [it for it in cls.__mro__[1:] if it in exported]
    owners = [
        it for it in cls.__mro__ if it not in parents and it.__module__.startswith("prismcade")
    ]
    yield doc(cls)
    yield (
        f"It derives from [{parents[0].__name__}](#{parents[0].__name__.lower()})."
        if parents
        else ""
    )
    if issubclass(cls, definitions.Content):
        yield "Its [keys](kinds.md) are its attributes."
    elif cls.__name__ == "Actor":
        yield "Its methods are the [verbs for scripts](script-verbs.md)."
        return
    elif cls.__module__ == "prismcade.testing":
        yield code(signature(vars(cls)["__init__"], cls.__name__, 1))
    listed = table_of(cls).keys if issubclass(cls, definitions.Content) else ()
    members = {name: it for owner in owners[::-1] for name, it in vars(owner).items()}
    written = [name for it in owners for name in attribute_docs(it.__module__, it.__name__)]
    rows, methods = [], []
    for name in dict.fromkeys([*written, *members]):
        member = members.get(name)
        if name.startswith("_") or name in listed or name == "provenance":
            continue
        if inspect.isfunction(function := getattr(member, "__func__", member)):
            methods.append(f"`{signature(function, name, 1)}`\n\n{doc(function)}".strip())
        elif isinstance(member, property):
            rows.append((f"`{name}`", doc(member) + " Read-only." * (member.fset is None)))
        else:
            rows.append((f"`{name}`", attribute_doc(cls, name)))
    yield table(("Attribute", "Meaning"), rows)
    yield from (f"- {textwrap.indent(it, '  ').lstrip()}" for it in methods)


def python_page(_: Library) -> Blocks:
    yield from ("# The Python API", "These four modules are all of it.")
    modules = [importlib.import_module(name) for name in MODULES]
    exported = [getattr(module, name) for module in modules for name in module.__all__]
    for module in modules:
        yield f"## {module.__name__}"
        things = {name: getattr(module, name) for name in module.__all__}
        defined = {
            name: it for name, it in things.items() if inspect.isclass(it) or inspect.isfunction(it)
        }
        yield table(
            ("Name", "Meaning"), (constant(*it) for it in things.items() if it[0] not in defined)
        )
        for name, thing in defined.items():
            yield f"### {name}"
            if inspect.isclass(thing):
                yield from python_class(thing, exported)
            else:
                yield from (code(signature(thing, name)), doc(thing))
    rest = [cls for cls in HANDED_OUT if cls not in exported]
    yield "## Objects that you are handed" if rest else ""
    for cls in rest:
        yield from (f"### {cls.__name__}", *python_class(cls, exported))


def constant(name: str, value: object) -> tuple[str, str]:
    homes = [key for key, it in sorted(sys.modules.items()) if key.startswith("prismcade.")]
    texts = (
        attribute_docs(key).get(name) for key in homes if vars(sys.modules[key]).get(name) is value
    )
    text = next(filter(None, texts), "")
    if hasattr(value, "__metadata__"):
        text += f" The type of a key: {takes(shapes.shape_of(value), {})}."
    elif value is hooks.hookimpl:
        text = (
            "Marks a function as a [hook](hooks.md). It takes `tryfirst`, `trylast`, `specname`, "
        )
        text += "`optionalhook` and `wrapper`."
    elif isinstance(value, float | tuple):
        text += f" It is {value:.4g}." if isinstance(value, float) else f" It is {value}."
    return f"`{name}`", text


def lua_page(_: Library) -> Blocks:
    yield "# The Lua API"
    yield (
        "[The Lua manual](../lua.md) says how these fit together. An entity also has the "
        "[verbs for scripts](script-verbs.md) and the [fields](fields.md), and content has the "
        "[keys of its kind](kinds.md)."
    )
    yield table(
        ("Hook", "Its listener gets"),
        (
            (f"[`{hook}`](hooks.md#{hook})", f"[{event}](#{event.lower()})" if event else "nothing")
            for hook, event in api.HOOKS.items()
        ),
    )
    yield "One of a [declared hook](../hooks-and-fields.md#hooks) gets an [Event](#event)."
    for kind in api.KINDS:
        entries, game = stubs.entries(kind), kind is api.GAME
        yield from (f"## {kind.name}", "The global `game`." if game else summary(kind.python))
        yield table(
            ("Property", "Type", "Settable", "Meaning"),
            (
                (f"`{it.name}`", f"`{it.type}`", "yes" * it.writable, it.doc)
                for it in entries
                if it.parameters is None
            ),
        )
        holder = "game." if game else re.sub(r"(?<=.)([A-Z])", r"_\1", kind.name).lower() + ":"
        for it in entries:
            if it.parameters is not None:
                given = [p.name + (f" = {p.default}" if p.default else "") for p in it.parameters]
                head = f"{holder}{it.name}({', '.join(given + ['{ fields }'] * it.more_names)})"
                result = "" if it.type in ("nil", "any") else f" gives `{it.type}`"
                yield f"- `{head}`{result}\n\n{textwrap.indent(it.doc, '  ')}".strip()


PAGES: dict[str, tuple[Callable[[Library], Blocks], str]] = {
    "hooks.md": (hooks_page, "When each hook fires, and how to change its outcome"),
    "kinds.md": (kinds_page, "The TOML keys of enemies, bosses, weapons, modes and the rest"),
    "verbs.md": (verbs_page, "The behaviours that TOML can name"),
    "script-verbs.md": (script_verbs_page, "What a script can do, in Python and in Lua"),
    "fields.md": (fields_page, "The numbers that every entity has"),
    "python.md": (python_page, "Every public class and function"),
    "lua.md": (lua_page, "`game`, entities, events and the canvas, as a mod sees them"),
}


def index_page(_: Library) -> Blocks:
    yield "# Reference"
    yield table(("Page", "Lists"), ((f"[{name}]({name})", it) for name, (_, it) in PAGES.items()))
    yield "`python scripts/reference.py` writes these pages from the source's docstrings."


def pages() -> dict[str, str]:
    library = load_library(Selection(no_mods=True))
    note = "<!-- Written by scripts/reference.py. Edit the docstrings, and run that again. -->"
    makers = {"README.md": index_page} | {name: make for name, (make, _) in PAGES.items()}
    return {
        name: "\n\n".join(filter(None, [note, *make(library)])) + "\n"
        for name, make in makers.items()
    }


def stale(folder: Path) -> dict[str, str]:
    """The pages that differ from the source, each with the text that it should have."""
    return {
        name: text
        for name, text in pages().items()
        if not (folder / name).is_file() or (folder / name).read_text(encoding="utf-8") != text
    }


def main() -> None:
    changed = stale(FOLDER)
    if "--check" in sys.argv[1:]:
        sys.exit(f"Stale: {', '.join(changed)}. Run scripts/reference.py." if changed else 0)
    for name, text in changed.items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {FOLDER / name}")


if __name__ == "__main__":
    main()

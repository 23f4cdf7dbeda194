"""public.txt lists all that is promised to keep working. Run this file to add new lines to it."""

import inspect
import re
import sys
from pathlib import Path

import attrs
import typer

import prismcade
import prismcade.exact
import prismcade.testing
from prismcade.core.commands.app import build
from prismcade.core.content.declarations import TABLES
from prismcade.core.errors import Fault
from prismcade.core.modding.implementations import SPECS
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.packs.manifest import Manifest
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.model.fields import FIELDS
from prismcade.core.sim.model.inputs import Input, Prompt
from prismcade.core.tools.stubs import stubs
from prismcade.plugins import kit

LIST = Path(__file__).with_name("public.txt")
STOCK = ("prismcade", "geowar", "neo", "runner")


def arguments(name, function):
    """A line for each argument, so that adding an optional one only adds a line."""
    yield f"{name}()"
    given = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for place, argument in enumerate(given, 1):
        bare = argument.replace(annotation=argument.empty)
        yield f"{name}({'name' if argument.kind == argument.KEYWORD_ONLY else place}: {bare})"


def members(name, cls):
    yield name
    content = issubclass(cls, prismcade.Content)
    inherited = {key for base in cls.__mro__[1:] if base is not object for key in vars(base)}
    hidden = {"provenance"} | (
        inherited if content or cls is kit.Actor else set(dir(tuple)) - {"count"}
    )
    for key in dir(cls):
        if key[0] == "_" or key in hidden or (cls is Effect and key == "count"):
            continue
        value = inspect.getattr_static(cls, key)
        if inspect.isfunction(value) or isinstance(value, classmethod):
            yield from arguments(f"{name}.{key}", getattr(cls, key))
        elif not (content and key in attrs.fields_dict(cls)):  # those are listed as TOML keys
            yield f"{name}.{key}"


def python():
    for module in (prismcade, prismcade.exact, kit, prismcade.testing):
        for name in module.__all__:
            value, full = getattr(module, name), f"python {module.__name__}.{name}"
            if inspect.isclass(value):
                yield from members(full, value)
            else:
                yield from arguments(full, value) if inspect.isfunction(value) else [full]
    for cls in (Input, Prompt, Effect, Fault):
        yield from members(f"python (handed) {cls.__name__}", cls)
    for cls in (
        prismcade.Option,
        prismcade.Range,
        prismcade.Ref,
        prismcade.Task,
        prismcade.testing.Arena,
    ):
        yield from arguments(f"python (made) {cls.__name__}", cls)
    for hook, names in SPECS.items():
        yield from (f"hook {hook}({name})" for name in names)


def keys(name, cls, base=None):
    for field in attrs.fields(attrs.resolve_types(cls, include_extras=True)):
        if not field.metadata.get("loader") and not (
            base and field.name in attrs.fields_dict(base)
        ):
            yield f"{name}.{field.name}"
            for inner in nested(field.type):
                yield from keys(f"{name}.{field.name}", inner)


def nested(annotation):
    if inspect.isclass(annotation) and attrs.has(annotation):
        yield annotation
    for part in getattr(annotation, "__args__", ()):
        yield from nested(part)


def content(library):
    def stock(name):
        return ":" not in name or name.partition(":")[0] in STOCK

    yield from keys("toml mod", Manifest)
    yield from keys("toml (any)", prismcade.Content)
    yield from keys("toml (body)", prismcade.Body, prismcade.Content)
    for name, kind in library.kinds.items():
        if stock(name):
            base = prismcade.Body if issubclass(kind, prismcade.Body) else prismcade.Content
            yield from (f"toml {name}", *keys(f"toml {name}", kind, base))
    for name, verb in library.verbs.items():
        if stock(name):
            yield from (f"verb {name}", *keys(f"verb {name}", verb))
    for name, function in library.blueprint.script_verbs.items():
        if stock(name):
            yield from arguments(f"script {name}", function)
    yield from (f"field {name}" for name in (*FIELDS, *library.blueprint.fields) if stock(name))
    for name, table in TABLES.items():
        yield from keys(f"toml (declare) {name}", table)
    for id, hook in library.blueprint.hooks.by_id.items():
        if stock(id):
            yield from (f"hook {id}", *(f"hook {id}.{name}" for name in hook.values))
    yield from (f"id {id} ({it.kind})" for id, it in library.catalog.all.items() if stock(id))


def lua(library):
    owner = ""
    for line in stubs(library.blueprint).splitlines():
        if match := re.match(r"---@class (\w+)", line):
            owner = match[1]
            if line.endswith(": Event"):  # these come last, and are listed as hooks
                return
        elif match := re.match(r"---@field (\w+)|function \w+[.:](\w+)\(", line):
            yield f"lua {owner}.{match[1] or match[2] + '()'}"


def commands(command, name="command prismcade"):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts)
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {word}")


def surface():
    library = load_library(Selection(no_mods=True))
    app = typer.main.get_command(build(["--help"]))
    return {*python(), *content(library), *lua(library), *commands(app)}


def test_the_public_api_is_exactly_what_is_listed():
    promised, present = set(LIST.read_text(encoding="utf-8").splitlines()), surface()
    assert not promised - present, "These were promised, and must keep working."
    assert not present - promised, f"These would become promises. If they should, run {__file__}."


if __name__ == "__main__":
    listed = set(LIST.read_text(encoding="utf-8").splitlines()) if LIST.exists() else set()
    if broken := listed - (now := surface()):
        sys.exit("\n".join(["These were promised, and are gone:", *sorted(broken)]))
    LIST.write_text("".join(f"{line}\n" for line in sorted(now)), encoding="utf-8")

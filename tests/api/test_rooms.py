"""What holds the core's parts apart, beyond what import-linter sees."""

import ast
from pathlib import Path

CORE = Path(__file__).parents[2] / "core"
SIM = CORE / "sim"
ROOMS = ["combat", "entities", "runtime", "physics", "model"]


def modules(folder):
    return {file: ast.parse(file.read_bytes()) for file in sorted(folder.rglob("*.py"))}


def test_a_room_names_only_the_three_faces_from_above():
    upward = set()
    for place, room in enumerate(ROOMS):
        for tree in modules(SIM / room).values():
            for node in [it for it in ast.walk(tree) if isinstance(it, ast.ImportFrom)]:
                inside, below = node.module.partition("core.sim")[1:]
                if inside and below[1:].partition(".")[0] not in ROOMS[place:]:
                    upward |= {it.name for it in node.names}
    assert upward == {"World", "Entity", "Group"}


def test_every_class_of_the_simulation_says_what_it_is_for():
    classes = (it for tree in modules(SIM).values() for it in tree.body)
    classes = [it for it in classes if isinstance(it, ast.ClassDef)]
    assert classes and [it.name for it in classes if not ast.get_docstring(it)] == []


def test_a_name_with_an_underscore_stays_in_its_own_module():
    borrowed = []
    for file, tree in modules(CORE).items():
        nodes = list(ast.walk(tree))
        uses = [it for it in nodes if isinstance(it, ast.Attribute)]
        own = {it.attr for it in uses if ast.unparse(it.value) in ("self", "cls", "super()")}
        own |= {it.name for it in nodes if isinstance(it, ast.FunctionDef)}
        own |= {it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Store}
        own |= {"_make", "_replace", "_asdict", "_getframe", "_exit"}  # the standard library's
        own |= {"_pixels_address"}  # documented by pygame
        names = {it.attr for it in uses} | {it.name for it in nodes if isinstance(it, ast.alias)}
        private = {it for it in names - own if it[0] == "_" and not it.startswith("__")}
        borrowed += [f"{file.relative_to(CORE)}: {name}" for name in sorted(private)]
    assert borrowed == []

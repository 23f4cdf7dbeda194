"""The files that teach an editor a pack's TOML and Lua. Their dots keep them out of the zip."""

import json

from prismcade.core.content.schema import content_schema, manifest_schema
from prismcade.core.modding.library import Library
from prismcade.core.modding.packs.manifest import Manifest
from prismcade.core.sim.model.fields import FIELDS
from prismcade.core.sim.model.values import Ref
from prismcade.core.tools.stubs import stubs

FOLDER = ".prismcade"

_TAPLO = f"""\
[[rule]]
include = ["mod.toml"]
schema.path = "{FOLDER}/mod.schema.json"

[[rule]]
include = ["content/**/*.toml"]
schema.path = "{FOLDER}/content.schema.json"
"""
_LUALS = {
    "runtime.version": "Lua 5.4",
    "runtime.builtin": dict.fromkeys(("io", "os", "debug"), "disable"),
    "workspace.library": [FOLDER],
}


def settings_files() -> dict[str, str]:
    """What points an editor at the definitions. An author may add to these."""
    return {".taplo.toml": _TAPLO, ".luarc.json": json.dumps(_LUALS, indent=2) + "\n"}


def definition_files(library: Library, own: str = "") -> dict[str, str]:
    """The schemas and stubs, for the kinds, verbs and ids that the library has."""

    def ids(wanted: Ref) -> list[str]:
        kinds = [
            kind
            for name, kind in library.kinds.items()
            if wanted.kind in ("", name, name.partition(":")[2])
        ]
        return [id for id, it in library.catalog.all.items() if isinstance(it, tuple(kinds))]

    fields, modes = [*FIELDS, *library.blueprint.fields], ids(Ref("mode"))
    schemas = {
        "mod": manifest_schema(
            Manifest, [*dict.fromkeys(it.partition(":")[0] for it in modes), *modes]
        ),
        "content": content_schema(library.kinds, library.verbs, fields, ids),
    }
    files = {f"{FOLDER}/{name}.schema.json": json.dumps(it) + "\n" for name, it in schemas.items()}
    return files | {f"{FOLDER}/prismcade.lua": stubs(library.blueprint, own)}

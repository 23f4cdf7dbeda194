"""The figures in docs/limits.md are the code's."""

import re
from pathlib import Path

from prismcade.core import declared, web
from prismcade.core.content import (
    allowance,
    aseprite,
    declarations,
    decoder,
    files,
    names,
    opentype,
    png,
    recordings,
    renames,
    sounds,
    svg,
)
from prismcade.core.content.files import KB, MB
from prismcade.core.content.tiled import formats, maps
from prismcade.core.content.tiled.files import ITEM, MOST_WORK
from prismcade.core.language import po
from prismcade.core.modding import lint_content
from prismcade.core.modding.index import format as index
from prismcade.core.modding.index import resolver, transfer
from prismcade.core.modding.lua import limits as lua
from prismcade.core.modding.lua.files import runtime_file
from prismcade.core.modding.packs import limits as packs
from prismcade.core.modding.profiles import bundle, lock
from prismcade.core.modding.profiles import manager as profiles
from prismcade.core.saved import values as saved
from prismcade.core.shell.paint import decoding, faces, fonts, system_fonts
from prismcade.core.shell.stage import budget, canvas
from prismcade.core.sim.entities import looks
from prismcade.core.sim.model import animation, definitions, staging, tilemap
from prismcade.core.sim.physics.layout import MAX_ENTITIES
from prismcade.core.sim.runtime import budget as run_budget
from prismcade.core.sim.runtime import chain
from prismcade.plugins.kit.patterns import following
from prismcade.plugins.kit.progress import achievements, ledger


def in_lua(file, name):
    text = runtime_file(file.encode()).decode()
    return int(re.search(rf"local {name} = (\d+)", text)[1])


def in_c(file, name):
    text = (Path(__file__).parents[2] / "core/sim/physics/c" / file).read_text()
    return int(re.search(rf"{name} (?:= )?(\d+)", text)[1])


PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
#: Each row's figures, in the order in which it gives them.
FIGURES = {
    "A pack, unpacked": [packs.SIZE_LIMIT, packs.FILE_LIMIT, packs.DEPTH_LIMIT],
    "A TOML file": [files.TOML_LIMIT, files.NESTING_LIMIT],
    "A Lua file": [files.LUA_LIMIT],
    "A map": [tilemap.MOST_CELLS, maps.MOST_LAYERS, files.NESTING_LIMIT, maps.MOST_OBJECTS],
    "A map, tileset or template file": [
        formats.FILE_LIMIT,
        formats.MOST_ELEMENTS,
        2 * files.NESTING_LIMIT,
    ],
    "Compressed tiles": [],
    "Reading a pack's maps": [MOST_WORK, ITEM],
    "A body's radius, to walls": [in_c("walls.c", "MOST_RADIUS")],
    "A move along a wall, in a tick": [in_c("walls.c", "MOST_STRIDES") // 2],
    "Corners from `find_path`": [in_c("paths.c", "MOST_POINTS") - 1],
    "A chain of `extends`": [names.MOST_PARENTS],
    "A piece's `renamed_from`": [renames.MOST_OLD_NAMES],
    "Hooks that a pack declares": [declarations.MOST["hook"], declared.MOST_VALUES],
    "Fields that a pack declares": [declarations.MOST["field"]],
    "Fields of absent packs that content names": [names.MOST_ABSENT_FIELDS],
    "Values set and inherited": [allowance.MOST_VALUES, allowance.EDIT],
    "Modes whose characters are checked for warnings": [lint_content.MOST_MODES],
    "The points of a path for `follow`": [following.MOST_POINTS],
    "An achievement's conditions": [achievements.MOST_CONDITIONS],
    "Those of all a pack's achievements": [achievements.MOST_IN_A_PACK],
    "Achievements earned, pieces met and kinds defeated, of one pack or plugin": [ledger.MOST_IDS],
    "A PNG file": [png.PICTURE_LIMIT, png.MOST_CHUNKS],
    "A pack's PNG files, decoded": [packs.DECODED_LIMIT],
    "An SVG file": [svg.SVG_LIMIT, svg.MOST_ELEMENTS, svg.MOST_LEVELS],
    "Its entities": [svg.MOST_ENTITIES, svg.SVG_LIMIT],
    "SVG embedded in SVG": [svg.MOST_EMBEDDINGS],
    "Drawing an SVG file": [decoding.SVG_SECONDS, decoder.DECODER_MEMORY],
    "The detail that a picture keeps": [decoding.KEPT_AT],
    "An Aseprite export's JSON file": [aseprite.EXPORT_LIMIT],
    "A sheet or grid": [animation.MOST_FRAMES, animation.MOST_ANIMATIONS, animation.MOST_REPEATS],
    "An `animation` or `sprite` that a script sets": [animation.LONGEST_NAME],
    "Different ones of each in a run": [looks.MOST_NAMES],
    "A recording": [recordings.LONGEST_SOUND_FILE, recordings.LONGEST_MUSIC_FILE],
    "Decoding a recording": [recordings.RECORDING_SECONDS, decoder.DECODER_MEMORY],
    "A recipe": [sounds.MOST_PARTS, sounds.LONGEST_MUSIC],
    "A font file": [opentype.FONT_LIMIT],
    "Setting a line in it": [
        *(faces.FONT_SECONDS, decoder.DECODER_MEMORY, faces.FONT_SECONDS),
        *(faces._PER_LINE * 1000, faces._PER_LETTER * 1000),
    ],
    "Fonts of packs and games that are asked for a missing letter": [fonts.MOST_FONTS],
    "The system's font files that are searched": [system_fonts.MOST_FILES],
    "A `.po` file": [po.PO_LIMIT],
    "A text in it": [po.LONGEST, po.MOST_PLACEHOLDERS],
    "Layers of a backdrop": [definitions.MOST_LAYERS],
    "A fade or glide": [staging.LONGEST_FADE],
    "Work in a frame": [budget.PAINTING, budget.MUTED_FRAMES],
    "Work on new pictures and texts, for each pack": [budget.BAKING, budget.BAKING_A_FRAME],
    "Calls of a pen in a frame, on one layer": [canvas.MOST_CALLS],
    "A pack's or plugin's table": [saved.LIMIT, saved.DEEPEST],
    "An index": [index.INDEX_LIMIT, index.MOST_RELEASES, index.MOST_RELATIONS],
    "A zip or an icon in it": [index.ZIP_LIMIT, index.ICON_LIMIT],
    "A description or another text in it": [index.LONGEST_DESCRIPTION, index.LONGEST_TEXT],
    "A download": [transfer.SECONDS, transfer.RATE, transfer.SECONDS, web.MOST_REDIRECTS],
    "Choosing versions": [resolver.MOST_ROUNDS, resolver.MOST_COMPARISONS],
    "A profile's name": [profiles.LONGEST_NAME],
    "A lock file": [lock.LOCK_LIMIT, lock.MOST_PACKS],
    "The packs of one bundle or import, unpacked": [bundle.TOTAL_LIMIT],
    "Live entities": [MAX_ENTITIES],
    "A pack's live entities": [run_budget.MOST_ALIVE],
    "Its spawns": [run_budget.AT_ONCE[0], run_budget.EACH_SECOND[0]],
    "Its hits": [run_budget.AT_ONCE[1], run_budget.EACH_SECOND[1], run_budget.TOUCHES_TO_A_HIT],
    "Its hands of cards and other questions": [run_budget.AT_ONCE[2], run_budget.EACH_SECOND[2]],
    "Its emits": [run_budget.AT_ONCE[3], run_budget.EACH_SECOND[3]],
    "Hits and emits under way, each an answer to the last": [chain.LONGEST_CHAIN, lua.NESTING - 1],
    "Instructions in a tick": [lua.INSTRUCTIONS, lua.ALLOWANCE, lua.MOST_ALLOWANCE],
    "More for `table.sort` in a tick": [in_lua("tables", "COMPARISON"), lua.SORTING],
    "Instructions to load its files": [lua.LOADING],
    "More for probes, in a tick or in loading": [lua.PROBING],
    "Work on long strings, likewise": [lua.COPYING],
    "Slowness, by [the watchdog](lua.md#the-watchdog)": [lua.SLOWNESS, lua.SLOW_ROUNDS, lua.WASTE],
    "Memory": [lua.MEMORY],
    "Lines printed in a tick": [lua.LOG_LINES],
    "Lines in the log": [lua.LOG_SHARE, lua.TEXT],
    "Timers, modifiers, functions given to the game, or handles on what has gone": [lua.KEPT],
    "Calls of `game.on`": [lua.LISTENERS],
    "Options in a question": [lua.OPTIONS],
    "Nesting": [in_lua("threads", "DEEPEST"), lua.NESTING],
    "A count or a text given to the game": [lua.COUNT, lua.TEXT],
    "A `draw`, `summary` or `autoplay` listener": [lua.DRAWING, lua.STROKES, lua.FRAME],
}


def figures(text):
    units = {"": 1, " KB": KB, " MB": MB, " GB": 1024 * MB}
    found = re.findall(r"(\d+(?:,\d{3})*)( [KMG]B)?", text)
    return [int(digits.replace(",", "")) * units[unit] for digits, unit in found]


def test_every_row_gives_the_figures_that_the_code_uses():
    lines = PAGE.read_text(encoding="utf-8").partition("\n## ")[0].splitlines()
    rows = [line.split("|")[2:] for line in lines if line.startswith("|")][2:]
    assert {what.strip(): figures(" ".join(rest)) for what, *rest in rows} == FIGURES

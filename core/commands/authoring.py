"""`prismcade mod new`, `check`, `pack` and `strings`. Each imports its tool only when called."""

import contextlib
import hashlib
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import attrs
import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import say, say_table, warn
from prismcade.core.disk.files import replace
from prismcade.core.errors import (
    Fault,
    UsageError,
    UserError,
    fault_data,
    in_full,
)
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.sim.model.clock import RATE
from prismcade.core.tools.check.findings import Findings

if TYPE_CHECKING:
    from prismcade.core.tools.check.checker import Played

PackPath = Annotated[Path, typer.Argument(metavar="PATH", help="A pack's folder or zip.")]
Needs = Annotated[
    list[Path] | None,
    typer.Option("--mod", metavar="PATH", help="A pack that it depends on, if not installed."),
]
NeedsPlugins = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="PATH", help="Likewise, a plugin.")
]


def attach(group: typer.Typer) -> None:
    for command in (new, check, pack, strings):
        group.command()(command)


def quoted(word: object) -> str:
    """A word as this system's shell needs it, for a command that the user will copy."""
    return subprocess.list2cmdline([str(word)]) if os.name == "nt" else shlex.quote(str(word))


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Its name becomes the pack's id.")],
    editor_only: Annotated[
        bool, typer.Option("--editor-only", help="Renew only an existing pack's editor support.")
    ] = False,
) -> None:
    """Write a working pack, with an enemy, a Lua boss, sprites and editor support."""
    from prismcade.core.tools import editor, scaffold

    if editor_only and not folder.is_dir():
        raise UserError(f"--editor-only takes a pack's folder, and there is none at {folder}")
    pack = read_pack(folder) if editor_only else None
    with contextlib.redirect_stdout(sys.stderr):
        library = load_library(Selection(mods=(folder,) if pack else (), no_mods=not pack))
    definitions = editor.definition_files(library, pack.id if pack else "")
    settings = editor.settings_files()
    if pack:
        root = pack.root
        missing = {name: text for name, text in settings.items() if not (root / name).exists()}
        scaffold.write_files(root, definitions | missing)
        say(f"Wrote the schemas and Lua stubs in {root / editor.FOLDER}")
        return
    id = scaffold.new_mod(folder, library, definitions | settings)
    say(f"Made the pack '{id}' in {folder}. Its README.md says how to play it. To test it:")
    say(f"  prismcade mod check {quoted(folder)}")


def check(
    path: PackPath,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Save pictures of it in action.")
    ] = None,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="How long to watch each phase of a script.")
    ] = 20,
    json: common.Json = False,
    mod: Needs = None,
    plugin: NeedsPlugins = None,
) -> None:
    """Validate a pack, then let bots play everything in it, twice."""
    from prismcade.core.tools.check.checker import Checker
    from prismcade.core.tools.check.sheet import save_sheet

    if sheet and not sheet.absolute().parent.is_dir():
        raise UsageError(f"--sheet: there is no folder {sheet.parent}")
    checker = Checker(
        mods=mod or (),
        plugins=plugin or (),
        seconds=common.seconds("--seconds", seconds),
        pictures=sheet is not None,
        progress=_progress,
    )
    with contextlib.redirect_stdout(sys.stderr):
        report = checker.check(path)
    errors, warnings = report.findings.errors, report.findings.warnings
    if json:
        played = [attrs.asdict(it) for it in report.played]
        findings = {"errors": _as_data(errors), "warnings": _as_data(warnings)}
        absent = report.findings.not_found
        common.say_json({"id": report.id, **findings, "not_found": absent, "played": played})
    elif report.played:
        header = ("Content", "Mode", "Played", "ms a tick", "Worst", "Stages")
        say_table(header, map(_row, report.played))
        say()
    sys.stdout.flush()
    _tell(report.findings)
    if sheet and report.pictures:
        save_sheet(report.pictures, sheet)
    elif sheet:
        warn(f"There was nothing to picture, so {sheet} was not written.")
    if not json:
        counts = f"{_counted(len(errors), 'error')}, {_counted(len(warnings), 'warning')}"
        say(f"{report.id} {'failed' if errors else 'passed'}: {counts}.")
    raise typer.Exit(1 if errors else 0)


def pack(
    path: PackPath,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.zip", help="By default, ID-VERSION.zip."),
    ] = None,
    mod: Needs = None,
    plugin: NeedsPlugins = None,
) -> None:
    """Validate a pack and zip it. The same files always give the same bytes."""
    from prismcade.core.tools.bundle import bundle, default_path
    from prismcade.core.tools.check.loading import Loader

    findings = Findings()
    with contextlib.redirect_stdout(sys.stderr):
        loader = Loader(path, mod or (), plugin or ())
        loader.validate(findings)
    _tell(findings)
    if findings.errors:
        raise UserError("Nothing was packed.")
    target = output or default_path(loader.pack)
    data = bundle(loader.pack, target)
    say(f"Wrote {target}")
    say(f"{len(data):,} bytes, SHA-256 {hashlib.sha256(data).hexdigest()}")


def strings(
    path: Annotated[
        Path,
        typer.Argument(metavar="PATH", help="A pack, a Python plugin, or the name of either."),
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.pot", help="By default, locale/ID.pot in it."),
    ] = None,
    mod: Needs = None,
    plugin: NeedsPlugins = None,
) -> None:
    """Write the template for translators: all the English that players read in a pack."""
    from prismcade.core.tools.strings.subjects import template_of

    with contextlib.redirect_stdout(sys.stderr):
        template, usual = template_of(path, mod or (), plugin or ())
    target, po = output or usual, template.as_po()
    if target.suffix.lower() == ".po" and target.exists():
        raise UsageError(f"{target} may hold a translation, so it is not replaced.")
    target.parent.mkdir(parents=True, exist_ok=True)
    replace(target, str(po).encode())
    say(f"Wrote {_counted(len(po), 'text')} to {target}")
    say("To translate them, copy it to locale/LANG.po in a pack, such as locale/fr.po.")


def _row(it: "Played") -> tuple[str, ...]:
    costs = f"{it.ms_per_tick:.2f}", f"{it.worst_ms_per_tick:.2f}"
    return it.id, it.mode, f"{it.ticks / RATE:.0f} s", *costs, ", ".join(it.stages)


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"Played {done} of {total}"
        print(line if done < total else " " * len(line), end="\r", file=sys.stderr, flush=True)


def _tell(findings: Findings) -> None:
    for name in findings.not_found:
        warn(
            f"Note: the optional '{name}' was not found, so what uses it was not checked. "
            "Install it, or give it with --mod PATH or --plugin PATH."
        )
    for label, found in (("Warning", findings.warnings), ("Error", findings.errors)):
        for fault, when in found.items():
            warn(f"{label}: {in_full(fault)}" + (f"\n  Seen with: {when}" if when else ""))


def _as_data(found: dict[Fault, str]) -> list[dict[str, Any]]:
    return [fault_data(fault) | {"when": when} for fault, when in found.items()]


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"

"""The `prismcade` command: its sub-commands, and what becomes of errors."""

import importlib
import itertools
import os
import sys
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Annotated, Any

import typer

from prismcade.core.commands import common
from prismcade.core.content.pygame_ce import check_pygame
from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.exported import program

#: Each command's module, and its function or group there. Only the one that is called is imported.
_COMMANDS = {
    "play": ("play", "play"),
    "sim": ("sim", "sim"),
    "replay": ("replay", "replay"),
    "progress": ("progress", "progress"),
    "list": ("catalog", "list_content"),
    "show": ("catalog", "show"),
    "mod": ("mod", "app"),
    "profile": ("profile", "app"),
    "plugin": ("plugin", "app"),
    "generate": ("generate", "generate"),
}
if not getattr(sys, "frozen", False):  # A built program has no Python to make another of.
    _COMMANDS["export"] = ("export", "export")
_HELP = {"-h", "--help"}


def _root(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    traceback: Annotated[
        bool, typer.Option("--traceback", help="Show Python's traceback for an error.")
    ] = False,
    plugin: common.Plugins = None,
) -> None:
    """Play, mod and test Prismcade's games. With no command, open the launcher."""
    if show_version:
        try:
            common.say(f"prismcade {version('prismcade')}")
        except PackageNotFoundError:
            common.say("prismcade (a checkout that is not installed)")
        raise typer.Exit
    if context.invoked_subcommand is None:
        importlib.import_module(f"{__package__}.launch").launch(plugin or ())
    elif plugin:
        raise UsageError("Before a command, --plugin has no effect. Put it after the command.")


def build(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    about = f"Play {program().title}. With no command, open it." if program().mode else None
    app.callback(invoke_without_command=True, help=about)(_root)
    words = (it for before, it in itertools.pairwise(("", *arguments)) if before != "--plugin")
    called = next((word for word in words if not word.startswith("-")), None)
    if called is not None and called not in _COMMANDS:
        raise UsageError(f"There is no command '{called}'.{did_you_mean(called, _COMMANDS)}")
    wanted = [called] if called else list(_COMMANDS) if _HELP & {*arguments} else []
    for name in wanted:
        module, attribute = _COMMANDS[name]
        command = getattr(importlib.import_module(f"{__package__}.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _bare_switches(command: Any, parent: Any = None) -> None:
    """Typer writes `<bool>` after a switch in help, as if it took a value."""
    context = typer.Context(command, parent, **command.context_settings)
    for parameter in command.get_params(context):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for child in getattr(command, "commands", {}).values():
        _bare_switches(child, context)


def _expand_homes(command: Any) -> None:
    """Let `~` work in every path: Windows' shells leave it alone, as all do after `--flag=`."""

    def expanded(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(expanded, value))
        in_home = isinstance(value, Path) and value.parts[:1] == ("~",)
        return value.expanduser() if in_home else value

    if callback := command.callback:
        command.callback = lambda **given: callback(**{k: expanded(v) for k, v in given.items()})
    for child in getattr(command, "commands", {}).values():
        _expand_homes(child)


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line, and return its exit status."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    common.tolerant_streams()
    words = [word for word in arguments if word != "--traceback"]
    try:
        command = typer.main.get_command(build(words))
        if _HELP & {*words}:
            _bare_switches(command)
        _expand_homes(command)
        command(words, prog_name=program().name)
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        common.warn(stop.code)  # As Python would. A stale kernel says so in this way.
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if len(words) < len(arguments):
            raise
        return _explain(error)
    return 0


def _explain(error: Exception) -> int:
    if not isinstance(error, UserError | OSError):
        # A broken pygame can fail in any way, wherever it is first imported.
        try:
            check_pygame()
        except UserError as cure:
            error = cure
    if isinstance(error, UserError):
        common.warn(error)
    elif isinstance(error, BrokenPipeError):
        # Whoever read our output has gone, and Python's last flush must not complain of it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    elif isinstance(error, OSError):
        common.warn(f"{error.filename}: {error.strerror}" if error.filename else error)
    else:
        common.warn(f"Prismcade failed: {type(error).__name__}: {error}")
        common.warn("This is a bug. Add --traceback to see where.")
    return 2 if isinstance(error, UsageError) else 1

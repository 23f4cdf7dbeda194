"""The player's settings, and the file that keeps them."""

import copy
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.content.controls import CONTROLS
from prismcade.core.disk.store import Store, Table
from prismcade.core.errors import did_you_mean
from prismcade.core.language.codes import AUTO, code_of
from prismcade.core.sim.model.cast import game_of
from prismcade.core.sim.model.definitions import Action, Mode
from prismcade.core.storage.lenient import Lenient

FILE, FORMAT = "settings.toml", 1

#: The least and the most that each number may be.
RANGES: dict[str, tuple[float, float]] = {
    "effects_volume": (0, 1),
    "music_volume": (0, 1),
    "game_speed": (0.5, 1.5),
    "difficulty": (0.25, 2),
    "shake": (0, 1),
    "flashes": (0, 1),
    "text_size": (1, 1.5),
    "window_width": (320, 16384),
    "window_height": (180, 16384),
}
#: What each setting that is a word may be.
CHOICES = {"drawing": ("auto", "gpu", "software")}


@attrs.define(kw_only=True)
class Settings:
    language: str = AUTO
    """Its code. With `auto`, the system's."""
    effects_volume: float = 0.8
    music_volume: float = 0.6
    game_speed: float = 1.0
    """Ticks are run this much faster. The run itself stays the same."""
    difficulty: float = 1.0
    """Multiplies the damage that the player takes."""
    shake: float = 1.0
    flashes: float = 1.0
    text_size: float = 1.0
    """How much larger small text is drawn."""
    color_symbols: bool = True
    damage_numbers: bool = True
    free_scrolling: bool = False
    """The wheel turns a dial smoothly, not by whole steps."""
    fullscreen: bool = False
    drawing: str = "auto"
    """One of its `CHOICES`. With `auto`, a GPU is used if there is one."""
    window_width: int = 1280
    window_height: int = 720
    bindings: dict[str, dict[str, list[str]]] = attrs.field(factory=dict)
    """The controls that the player changed, by game and action."""

    @staticmethod
    def group(mode: Mode) -> str:
        """The game whose controls a mode shares."""
        return game_of(mode)

    def chosen(self, mode: Mode) -> dict[str, list[str]]:
        """The controls that the player has changed in a mode's game."""
        return self._carried_over(mode) | self.bindings.get(self.group(mode), {})

    def actions(self, mode: Mode) -> dict[str, Action]:
        """The mode's actions, with the player's controls in place of the defaults."""
        own = self.chosen(mode)
        return {
            name: attrs.evolve(action, bind=tuple(own[name])) if name in own else action
            for name, action in mode.actions.items()
        }

    def rebind(self, mode: Mode, action: str, bind: Iterable[str]) -> None:
        self.bindings.setdefault(self.group(mode), {})[action] = list(bind)

    def reset_controls(self, mode: Mode) -> None:
        self.bindings.pop(self.group(mode), None)
        # The old game's stay, since it may still be played.
        for action in self._carried_over(mode).keys() & mode.actions.keys():
            self.rebind(mode, action, mode.actions[action].bind)

    def _carried_over(self, mode: Mode) -> dict[str, list[str]]:
        """The controls that were chosen while the game had another namespace."""
        games = [id.partition(":")[0] for id in mode.provenance.root_old_ids]
        chosen = (self.bindings.get(game, {}) for game in games if game != self.group(mode))
        return {action: bind for each in chosen for action, bind in each.items()}


_PLAIN = {name: kind.type for name, kind in attrs.fields_dict(Settings).items()}
del _PLAIN["bindings"]


class SettingsFile:
    """Saves only what the player changed, so values that this version cannot use stay there."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._store = Lenient(Store(path, FORMAT, _is_sound), warn)
        self.settings = _read(self._store.data, lambda text: warn(f"{path.name}: {text}"))
        self._saved = copy.deepcopy(self.settings)

    def save(self) -> None:
        before, now = self._saved, copy.deepcopy(self.settings)
        if now != before:
            self._saved = now
            self._store.change(lambda data: _write(data, before, now))

    def retry(self) -> None:
        """Save the changes that could not be saved when they were made."""
        self._store.retry()


def saved_language(home: Path) -> str:
    """For a command with no window, which neither mends the file nor warns of it."""
    data = Store(home / FILE, FORMAT, _is_sound).read()
    return _read({"language": data.get("language", AUTO)}, lambda _: None).language


def _is_sound(data: Table) -> bool:
    games = data.get("bindings", {})
    return isinstance(games, dict) and all(isinstance(game, dict) for game in games.values())


def _read(data: Table, warn: Callable[[str], object]) -> Settings:
    settings = Settings()
    for name, kind in _PLAIN.items():
        value = data.get(name, getattr(settings, name))
        if kind is bool:
            fits, expected = isinstance(value, bool), "true or false"
        elif name == "language":
            fits = value == AUTO or (isinstance(value, str) and bool(code_of(value)))
            expected = f"{AUTO}, or a code such as de or pt_BR"
        elif name in CHOICES:
            fits, expected = value in CHOICES[name], f"one of {', '.join(CHOICES[name])}"
        else:
            low, high = RANGES[name]
            fits = type(value) in (int, float) and low <= value <= high
            expected = f"a number from {low:g} to {high:g}"
        if fits and kind is not None:
            setattr(settings, name, kind(value))
        else:
            warn(f"'{name}' must be {expected}. Its default is used.")
    for game, actions in data.get("bindings", {}).items():
        for action, bind in actions.items():
            try:
                settings.bindings.setdefault(game, {})[action] = _controls(bind)
            except ValueError as error:
                warn(f"'bindings.{game}.{action}' {error} Its default is used.")
    return settings


def _controls(bind: Any) -> list[str]:
    bind = [bind] if isinstance(bind, str) else bind
    if not isinstance(bind, list) or not all(isinstance(it, str) and it.strip() for it in bind):
        raise ValueError("must be a list of controls.")
    for control in " ".join(bind).lower().split():
        if control not in CONTROLS:
            hint = did_you_mean(control, CONTROLS)
            raise ValueError(f"has the unknown control {control[:40]!r}.{hint}")
    return [" ".join(each.lower().split()) for each in bind]


def _write(data: Table, before: Settings, now: Settings) -> None:
    for name in _PLAIN:
        if name not in data or getattr(now, name) != getattr(before, name):
            data[name] = getattr(now, name)
    for game in sorted({*before.bindings, *now.bindings}):
        old, new = before.bindings.get(game, {}), now.bindings.get(game, {})
        stored = data.setdefault("bindings", {}).setdefault(game, {})
        for action in old.keys() - new.keys():
            stored.pop(action, None)
        stored.update({action: bind for action, bind in new.items() if bind != old.get(action)})
        if not stored:
            del data["bindings"][game]

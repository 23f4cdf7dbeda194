"""The games whose controls can be changed."""

from functools import partial

from prismcade.core.shell.controls.labels import describe
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.games import games_in
from prismcade.core.shell.launcher.page import Page, Sheet
from prismcade.core.shell.rebind import ALWAYS_PAUSE, ControlsScene, action_label, pause_action
from prismcade.core.shell.widgets import Button, Row
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.storage.settings import Settings


class ControlsPage(Page):
    accept = "Change"

    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade.app, "Controls")
        self._arcade = arcade

    def rows(self) -> list[Row]:
        """A row for each game, and for each mode that has actions which its game lacks."""
        rows: list[Row] = []
        for game in games_in(self._arcade.library.blueprint.content):
            offered: set[tuple[str, str]] = set()
            for mode in game.modes:
                actions = {(Settings.group(mode), name) for name in mode.actions}
                if actions - offered:
                    label = self._arcade.name(mode.id) if offered else game.title
                    row = Button(label, partial(self._change, mode), "Change")
                    rows.append(self.described(row, partial(self._describe, label, mode)))
                    offered |= actions
        return rows

    def _change(self, mode: Mode) -> None:
        self.app.push(ControlsScene(self.app, mode))

    def describe_nothing(self, sheet: Sheet) -> None:
        sheet.heading("No game is switched on")

    def _describe(self, label: str, mode: Mode, sheet: Sheet) -> None:
        devices = self.app.devices
        sheet.heading(label.partition(": ")[0].replace(" · ", ": "))
        for name, action in self.app.settings.actions(mode).items():
            sheet.fact(
                action_label(name, action), describe(action.bind, devices.label, devices.pad)
            )
        pause = *pause_action(self.app.settings, mode).bind, *ALWAYS_PAUSE
        sheet.fact("Pause", describe(pause, devices.label, devices.pad))

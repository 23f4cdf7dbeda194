"""The settings screen. The pause menu opens it too."""

from functools import partial

import attrs

from prismcade.core import language
from prismcade.core.language.codes import name_of
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.dialogs import MessageScene
from prismcade.core.shell.launcher.page import SIDEWAYS, Hint, Page
from prismcade.core.shell.widgets import Button, Choice, Heading, Row, Slider, Toggle
from prismcade.core.storage.settings import CHOICES, RANGES, Settings

_EASED = "Below 100%, scores are marked as eased and ranked apart."
#: Each setting's label and explanation, under its heading.
_SECTIONS = {
    "Sound": {
        "effects_volume": ("Effects", "The volume of shots, hits, pickups and menus."),
        "music_volume": ("Music", "The volume of the music."),
    },
    "Gameplay": {
        "game_speed": ("Game speed", f"Slows or hurries the whole game. {_EASED}"),
        "difficulty": (
            "Difficulty",
            f"Multiplies the damage that you take, from your next run on. {_EASED}",
        ),
        "free_scrolling": (
            "Free scrolling",
            "The mouse wheel glides through all that it can choose, such as colours. When this is "
            "off, each notch goes to the next choice.",
        ),
    },
    "Picture": {
        "text_size": (
            "Text size",
            "Makes small text larger, as far as there is room for it. Try 150% in a small window.",
        ),
        "shake": ("Screen shake", "How hard the view shakes. At 0% it never does."),
        "flashes": (
            "Flashes",
            "How bright flashes are. At 0% there are none, and there are never more than three "
            "large ones in a second.",
        ),
        "color_symbols": (
            "Colour symbols",
            "Marks each colour that matters with a symbol of its own, so that you can play "
            "without telling colours apart.",
        ),
        "damage_numbers": ("Damage numbers", "Shows how much each hit did."),
        "fullscreen": ("Full screen", "F11 and Alt+Enter switch this too, at any time."),
        "drawing": (
            "Drawing",
            "Automatic uses the graphics card, if there is one. Try Software if the picture is "
            "wrong.",
        ),
    },
}
_WORDS = {"auto": "Automatic", "gpu": "Graphics card", "software": "Software"}
_LANGUAGE = (
    "Automatic follows your system. A mod pack can bring more languages.\n"
    "The translations that come with the game are model-translated: no native speaker has "
    "checked them."
)
_NOT_RESET = ("language", "bindings", "window_width", "window_height")


class SettingsScene(Page):
    def __init__(self, app: App) -> None:
        super().__init__(app, "Settings")

    def rows(self) -> list[Row]:
        rows: list[Row] = [self._language()]
        for heading, section in _SECTIONS.items():
            rows += [Heading(heading), *(self._row(name, *it) for name, it in section.items())]
        hint = "Puts sound, play and picture back as they came. Your controls stay as they are."
        question = partial(
            MessageScene, self.app, "Reset settings?", [hint], ("Reset", self._reset)
        )
        reset = Button("Reset settings", lambda: self.app.push(question()), hint=hint)
        return [*rows, reset]

    def _language(self) -> Row:
        def get() -> str:
            return language.AUTO if language.chosen() == language.AUTO else language.current().code

        def put(code: str) -> None:
            self.app.settings.language = code
            language.choose(code)

        def show(code: str) -> str:
            return "Automatic" if code == language.AUTO else language.Verbatim(name_of(code))

        codes = language.AUTO, *language.on_offer()
        return Choice("Language", codes, get, put, _LANGUAGE, show=show)

    def _row(self, name: str, label: str, hint: str) -> Row:
        get, put = partial(getattr, self.app.settings, name), partial(self._set, name)
        if name in CHOICES:
            return Choice(label, CHOICES[name], get, put, hint, show=_WORDS.__getitem__)
        if name not in RANGES:
            return Toggle(label, get, put, hint)
        return Slider(
            label, get, put, *RANGES[name], 0.25 if name == "difficulty" else 0.1, hint=hint
        )

    def _set(self, name: str, value: object) -> None:
        setattr(self.app.settings, name, value)

    def _reset(self) -> None:
        for name, value in attrs.asdict(Settings()).items():
            if name not in _NOT_RESET:
                self._set(name, value)

    def hints(self) -> list[Hint]:
        hints = super().hints()
        return (
            [(*SIDEWAYS, "Change"), hints[-1]] if isinstance(self.menu.focused, Slider) else hints
        )

    def leave(self) -> None:
        self.app.save_settings()

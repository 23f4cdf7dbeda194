"""Draws the launcher and the games in each language, and names the text that does not fit.

python scripts/proofread.py [LANG]... [--seconds S] [--pictures DIR]

Text fits if it is not cut short, broken in mid-word, laid over other text or out of the window,
except where the English is too. In Russian and Chinese, it also names the English that is left.
"""

import argparse
import contextlib
import itertools
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import pygame
import tour

from prismcade.core import language
from prismcade.core.language.po import read_po
from prismcade.core.modding.library import load_library, open_mods
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.games import games_in
from prismcade.core.shell.paint import DrawList, Painter
from prismcade.core.shell.paint import text as typeset
from prismcade.core.shell.paint.software import Software
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.storage.saves import Saves

ROOT = Path(__file__).resolve().parents[1]
_LATIN = re.compile(r"[A-Za-z]{3,}")
#: An id, a path or an address.
_TECHNICAL = re.compile(r"\S*[:/\\_.{][a-z0-9]\S*")


class Line(NamedTuple):
    text: str
    box: pygame.FRect


class Reading:
    """What the top screen says in the language that is chosen."""

    def __init__(self, app: App) -> None:
        self.lines: list[Line] = []
        self.titles: list[str] = []
        self.flaws: list[str] = []
        line, title, panel = Painter._line, Painter.title, Painter.panel
        shorten, wrap = typeset.shorten, typeset.wrap

        def see_line(pen: Painter, text: str, x: float, y: float, size: float, *more: Any) -> Any:
            stamp, (left, top, right, bottom) = line(pen, text, x, y, size, *more), pen.frame.clip
            box = pygame.FRect(0, 0, typeset.measure(text, size) * pen.scale, size * pen.scale / 2)
            box.center = stamp[1], stamp[2]
            # What is in the world may pass over anything.
            if text and top <= box.centery < bottom and left < right:
                self.lines.append(Line(text, box if pen.origin == (0, 0) else pygame.FRect()))
            return stamp

        def see_title(pen: Painter, text: str, *more: Any, **named: Any) -> None:
            self.titles.append(language.translate(text))
            title(pen, text, *more, **named)

        def see_panel(pen: Painter, *box: Any, **named: Any) -> None:
            covered = pygame.FRect(box[:4])
            self.lines = [it for it in self.lines if not covered.collidepoint(it.box.center)]
            panel(pen, *box, **named)

        def see_cut(text: str, size: float, width: float) -> str:
            if (short := shorten(text, size, width)) != text:
                self.flaws.append(f"cut short: {text}")
            return short

        def see_breaks(text: str, size: float, width: float) -> tuple[str, ...]:
            words = re.findall(r"[A-Za-zÀ-ӿ]+", text)
            if long := [it for it in words if typeset.measure(it, size) > width]:
                self.flaws.append(f"broken in mid-word: {long[0]}")
            return wrap(text, size, width)

        with (
            mock.patch.multiple(Painter, _line=see_line, title=see_title, panel=see_panel),
            mock.patch.multiple(typeset, shorten=see_cut, wrap=see_breaks),
        ):
            app.scenes[-1].draw(Painter(DrawList(*VIEW), app.sprites))
        placed = [it for it in self.lines if it.box.width]
        self.flaws += [f"cut short: {it.text}" for it in placed if it.text.endswith("…")]
        for text, box in placed:
            if 0 < box.centerx < VIEW[0] and (box.left < 0 or box.right > VIEW[0]):
                self.flaws.append(f"out of the window: {text}")
        for one, other in itertools.combinations(placed, 2):
            if one.text != other.text and one.box.colliderect(other.box):
                self.flaws.append(f"overlap: {one.text} / {other.text}")


def stops(arcade: Arcade, seconds: float, thorough: bool) -> tour.Stops:
    games = games_in(arcade.library.blueprint.content)
    for game in games:
        for mode in game.modes if thorough else game.modes[:1]:
            yield from tour.game(arcade, mode, seconds)
        if game.modes[0].players > 1:
            yield from tour.game(arcade, game.modes[0], seconds if thorough else 1, 2)
    yield from tour.cards(arcade, games[0].modes[0])
    yield from tour.launcher(arcade, 40 if thorough else 3)


def proofread(
    codes: Iterable[str], seconds: float, thorough: bool = True, pictures: Path | None = None
) -> dict[str, dict[str, str]]:
    """Each language's flaws, with where each was first seen. It plays in `PRISMCADE_HOME`."""
    mods = open_mods()
    for pack in mods.overview().packs if thorough else ():
        mods.enable(pack.id)
    library = load_library()
    language.consult(library.catalog)
    found: dict[str, dict[str, str]] = {code: {} for code in codes or language.on_offer()[1:]}
    kept = {code: _kept_in_latin(code) | {*library.blueprint.requires} for code in ("ru", "zh_CN")}
    with Saves(Path(os.environ["PRISMCADE_HOME"])) as saves, App(saves.settings) as app:
        for name, reopen in stops(Arcade(app, saves, library), seconds, thorough):
            reopen()
            english = _kinds(Reading(app).flaws)
            for code, flaws in found.items():
                language.choose(code)
                reopen()
                reading = Reading(app)
                worse = _kinds(reading.flaws) - english
                new = [it for it in reading.flaws if _kinds([it]) & worse]
                for text in (*(it.text for it in reading.lines), *reading.titles) * (code in kept):
                    if {*_LATIN.findall(_TECHNICAL.sub("", text))} - kept[code]:
                        new.append(f"English: {text}")
                if pictures and (new := [it for it in new if it not in flaws]):
                    _save(app, pictures / f"{code} {re.sub(r'[^A-Za-z0-9]+', ' ', name)}.png")
                flaws |= {it: name for it in new if it not in flaws}
            language.choose("en")
    return found


def _kinds(flaws: Iterable[str]) -> Counter[str]:
    return Counter(it.partition(":")[0] for it in flaws)


def _kept_in_latin(code: str) -> set[str]:
    """The words that a language's translations leave in Latin letters, such as Prismcade."""
    paths = (it for top in ("core", "plugins/*", "mods/*") for it in ROOT.glob(f"{top}/locale/*"))
    phrases = (it for path in paths if path.stem == code for it in read_po(path).phrases)
    texts = (" ".join(form.words) for phrase in phrases for form in phrase.forms)
    # Keys, the names that profiles begin with, and a key of a stock pack's saved data.
    ids = "WASD", "IJKL", "default", "new", "coins"
    return {*ids, *(word for text in texts for word in _LATIN.findall(text))}


def _save(app: App, path: Path) -> None:
    pen = Painter(DrawList(*VIEW), app.sprites)
    for scene in app.scenes[-2:] if app.scenes[-1].overlay else app.scenes[-1:]:
        scene.draw(pen)
    path.parent.mkdir(parents=True, exist_ok=True)
    pygame.image.save(Software(app.sprites.cache).picture(pen.frame), path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", metavar="LANG")
    parser.add_argument("--seconds", type=float, default=20, help="of each mode")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save the screens with flaws")
    given = parser.parse_args()
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ.update(PRISMCADE_HOME=home, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="none")
        found = proofread(given.languages, given.seconds, pictures=given.pictures)
    for code, flaws in found.items():
        for flaw, place in flaws.items():
            print(f"{code}: {flaw}  [{place}]")
    return int(any(found.values()))


if __name__ == "__main__":
    sys.exit(main())

"""Makes, switches and removes profiles: what `prismcade profile` and its screens do."""

import copy
import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from prismcade.core.content.shapes import shown
from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.modding.packs.discovery import Discovery, Found
from prismcade.core.modding.packs.install import changing
from prismcade.core.modding.packs.manager import Mods, Outcome
from prismcade.core.modding.packs.state import Profile, State

LONGEST_NAME = 40
#: A name must do for a file's on every system, and must not pass for a flag.
_UNFIT = re.compile(r'^[ .-]+|[<>:"/\\|?*]')


class Summary(NamedTuple):
    name: str
    active: bool
    packs: dict[str, str]
    """The version of each enabled pack, or nothing if it is unreadable."""


class Profiles:
    """A change is saved at once, or raises UserError and changes nothing."""

    def __init__(self, mods: Mods) -> None:
        self._mods = mods

    def summaries(self) -> list[Summary]:
        state = State(self._mods.home)
        active, summaries = state.name, []
        for name in sorted(state.profiles(), key=str.casefold):
            state.use(name)
            packs = enabled_packs(Discovery(state, self._mods.base.versions))
            versions = {it.id: it.pack.manifest.version if it.pack else "" for it in packs}
            summaries.append(Summary(name, name == active, versions))
        return summaries

    def new(self, name: str, copy_of: str = "", use: bool = False) -> Outcome:
        """An empty profile, or else a copy of another."""
        with changing(self._mods.home) as state:
            name = new_name(state, name)
            model = state.profiles()[named(state, copy_of)] if copy_of else Profile({})
            state.add(name, copy.deepcopy(model.table()))
            if use:
                state.use(name)
        done = [f"Made the profile {name}."]
        return Outcome(name, [*done, in_use(name)] if use else done, state.warnings)

    def use(self, name: str) -> Outcome:
        with changing(self._mods.home) as state:
            state.use(named(state, name))
        return Outcome(state.name, [in_use(state.name)], state.warnings)

    def remove(self, name: str) -> Outcome:
        """Delete a profile, with the packs that no other one has."""
        with changing(self._mods.home) as state:
            if (name := named(state, name)) == state.name:
                raise UserError(f"The profile {name} is in use. Switch to another one first.")
            folders = state.profiles()[name].folders()
            state.drop(name)
        done, kept = [f"Removed the profile {name}."], state.folders_in_use()
        if packs := ", ".join(sorted(id for id, it in folders.items() if it not in kept)):
            done.append(f"Deleted the copies that only it used: {packs}.")
        return Outcome(name, done, state.warnings)


def in_use(name: str) -> str:
    return f"You now play with the profile {name}."


def enabled_packs(discovery: Discovery) -> list[Found]:
    return [it for it in map(discovery.find, discovery.state.enabled()) if it]


def existing(state: State, name: str) -> str | None:
    """The profile of that name, in whichever case it is written."""
    if name in (profiles := state.profiles()):
        return name
    wanted = _tidy(name).casefold()
    return next((it for it in profiles if it.casefold() == wanted), None)


def named(state: State, name: str) -> str:
    if (found := existing(state, name)) is None:
        hint = did_you_mean(name, state.profiles())
        raise UsageError(f"No profile is called {shown(name)}.{hint}")
    return found


def new_name(state: State, written: str) -> str:
    """A name that is fit for a profile, and free. Raises UserError."""
    name = _tidy(written)
    if not 0 < len(name) <= LONGEST_NAME:
        raise UsageError(f"A profile's name has from 1 to {LONGEST_NAME} characters.")
    if not name.isprintable():
        raise UsageError("A profile's name cannot hold characters that do not show.")
    if name != fit_name(name):
        marks = '< > : " / \\ | ? *'
        raise UsageError(f"A profile's name cannot start with a dot or a dash, or hold: {marks}")
    if taken := existing(state, name):
        raise UserError(f"There is a profile called {taken} already.")
    return name


def fit_name(text: str) -> str:
    """The nearest that a profile may be called. It may be empty."""
    name = "".join(filter(str.isprintable, _tidy(text[:1000])))
    return _tidy(_UNFIT.sub("", _UNFIT.sub("", name)))[:LONGEST_NAME].strip()


def numbered(name: str) -> Iterator[str]:
    """A name, and then the same with ever higher numbers."""
    yield name
    for number in itertools.count(2):
        yield f"{name[: LONGEST_NAME - 1 - len(str(number))]}-{number}"


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())

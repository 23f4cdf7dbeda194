"""Decodes every recording that content takes from a pack, and plays none."""

import contextlib
from pathlib import Path

from prismcade.core.content.catalog import Catalog
from prismcade.core.content.decoder import Decoder
from prismcade.core.content.files import FileError
from prismcade.core.content.pygame_ce import check_pygame
from prismcade.core.content.recordings import read_recording
from prismcade.core.content.sounds import Music, Sound
from prismcade.core.errors import Fault
from prismcade.core.modding.packs.pack import Pack

#: Each may have taken as long as a decoder is allowed.
_MOST_FOUND = 20


def unplayable(pack: Pack, catalog: Catalog) -> list[Fault]:
    recipes = {
        (it.file, type(it)): it
        for it in catalog.all.values()
        if isinstance(it, Sound | Music) and it.file and Path(it.file).is_relative_to(pack.root)
    }
    faults = []
    with contextlib.closing(Decoder()) as decoder:
        for recipe in recipes.values():
            try:
                read_recording(recipe, decoder)
            except FileError as error:
                check_pygame()  # The file may not be to blame.
                message = f"{recipe.id} will not play. {error.reason}"
                faults.append(pack.relabel(Fault(pack.id, recipe.file, 0, message)))
                if len(faults) == _MOST_FOUND:
                    break
    return faults

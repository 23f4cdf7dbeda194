"""Finds the hooks that a pack's Lua misspells, also on a line that no bot will reach."""

import itertools
from collections.abc import Iterator

from prismcade.core.errors import Fault, UserError
from prismcade.core.modding.library import Library
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.tools.check.mentions import hooks_named

#: Each may cost a search for the nearest spelling.
_MOST = 1000


def unknown_hooks(pack: Pack, library: Library) -> Iterator[Fault]:
    declared = library.blueprint.hooks
    for listens, it in itertools.islice(hooks_named(pack), _MOST):
        try:
            if not (listens and it.text in declared.built_in):
                declared.find(it.text, pack.id)
        except UserError as error:
            yield Fault(pack.id, it.file, it.line, str(error))

"""Checks a pack's `.po` files."""

from prismcade.core.errors import Fault
from prismcade.core.language.po import read_po
from prismcade.core.language.translations import FOLDER, files_of
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.packs.state import Choices
from prismcade.core.tools.check.findings import Findings

_UNREAD = f"This file is not read: a translation is {FOLDER}/LANG.po, such as {FOLDER}/pt_BR.po."
_MOST_NAMED = 50


def check_translations(pack: Pack, findings: Findings) -> None:
    read = {it.path for it in files_of(pack.source(Choices())) if it.code}
    for path in (it for it in pack.files.values() if it.suffix.lower() == ".po"):
        if path not in read:
            findings.warn(pack.relabel(Fault(pack.id, str(path), 0, _UNREAD)))
            continue
        for error in read_po(path).problems[:_MOST_NAMED]:
            findings.error(pack.relabel(Fault(pack.id, error.file, error.line, error.reason)))

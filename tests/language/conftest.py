import textwrap

import pytest

from prismcade.core.language.phrasebook import Phrasebook
from prismcade.core.language.po import read_po

RUSSIAN = (
    "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : "
    "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
)


def quote(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def po_text(entries, plurals=RUSSIAN):
    """A pair of tuples is a plural."""
    lines = ['msgid ""', 'msgstr ""', quote(f"Plural-Forms: {plurals}\n"), ""]
    for english, translation in entries.items():
        if isinstance(english, tuple):
            lines += [f"msgid {quote(english[0])}", f"msgid_plural {quote(english[1])}"]
            lines += [f"msgstr[{at}] {quote(it)}" for at, it in enumerate(translation)]
        else:
            lines += [f"msgid {quote(english)}", f"msgstr {quote(translation)}"]
        lines.append("")
    return "\n".join(lines)


@pytest.fixture(scope="session")
def po():
    return po_text


@pytest.fixture
def book(tmp_path):
    """Reads a file of entries, of text or of bytes."""

    def read(entries, names=(), **header):
        data = po_text(entries, **header) if isinstance(entries, dict) else entries
        path = tmp_path / "ru.po"
        path.write_bytes(data if isinstance(data, bytes) else textwrap.dedent(data).encode())
        found = read_po(path)
        return Phrasebook("ru", found.phrases, names, found.problems)

    return read

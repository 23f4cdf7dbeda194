"""What was written for the first release still runs: its games as outside plugins, and its packs.

The files come from the project's own history, so a clone that lacks the commit skips these.
"""

import io
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from prismcade.testing import Arena

COMMIT = "d275f45"
#: A stock game's files were found for it. An outside plugin says where they are.
FINDS_ITS_FILES = """

@hookimpl(specname="register")
def files(registry):
    registry.content(".")
    registry.assets("sprites")
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    command = ["git", "archive", "--format=zip", COMMIT, "plugins", "assets", "mods", "docs"]
    try:
        archive = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"this clone lacks the commit {COMMIT}")
    folder = tmp_path_factory.mktemp("release")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def as_outside_plugin(release, game, folder):
    """Only its name changes, since today's game has the old one."""
    name = f"old_{game}"
    for source, target in (
        (release / "plugins" / game, folder / name),
        (release / "assets" / "sounds" / game, folder / name / "sounds"),
        (release / "assets" / "sprites" / game, folder / name / "sprites"),
    ):
        for file in (it for it in source.rglob("*") if it.is_file()):
            text = file.read_text("utf-8").replace(f"prismcade.plugins.{game}", name)
            text = re.sub(
                rf'"{game}:|(?<=mode = )"{game}(?=")', lambda it: f'"old_{it[0][1:]}', text
            )
            text += FINDS_ITS_FILES * (file == release / "plugins" / game / "__init__.py")
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, "utf-8")
    return folder / name / "__init__.py"


@pytest.mark.parametrize(
    ("game", "start_at", "seen"),
    [("geowar", 598, "boss"), ("neo", 0, "enemy"), ("runner", 0, "")],
)
def test_its_games_play_as_outside_plugins(release, tmp_path, monkeypatch, game, start_at, seen):
    plugin = as_outside_plugin(release, game, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    arena = Arena(f"old_{game}", plugins=[plugin], start_at=start_at, invincible=True)
    arena.step(seconds=20, bot=True)
    arena.screenshot(tmp_path / "frame.png")
    result = arena.result()
    assert result["ticks"] == 1200 and result["score"] > 0 and arena.world.count(seen)
    assert not any(id.startswith(f"{game}:") for id in result["spawned"])


def test_its_packs_and_examples_play_with_the_games_of_today(release):
    examples = release / "docs" / "examples"
    packs = [it.parent for it in (release / "mods").glob("*/mod.toml")]
    packs += [examples / it for it in ("no_code", "lua_twists", "lua_boss/2_phases")]
    plugins = [*(examples / "plugins").glob("*.py"), examples / "first_boss/3_phases/golem.py"]
    for game in ("geowar", "neo"):
        arena = Arena(game, mods=packs, plugins=plugins, invincible=True)
        theirs = [
            id
            for id, content in arena._run.blueprint.content.items()
            if content.kind in ("boss", "enemy") and id.split(":")[0] not in ("geowar", "neo")
        ]
        for id in theirs if game == "geowar" else ():
            arena.spawn(id, 300, 0)
        arena.step(seconds=8, bot=True)
        assert len(theirs) > 4 and arena.result()["ticks"] == 480

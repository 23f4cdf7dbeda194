"""What a real run sounds like."""

import re
from pathlib import Path

import pytest

from prismcade.core.content.sounds import Music, Sound
from prismcade.core.shell.audio.synth import render_music, render_sound
from prismcade.testing import Arena

MANUAL = Path(__file__).parents[2] / "docs" / "sound.md"
CONTENT = """
[sound.usual]
tones.a = { seconds = 6 }

[sound.own]
tones.a = { seconds = 7 }

[enemy.plain]

[enemy.noisy]
sounds.death = "own"

[mode.field]
default_sounds = { death = "usual", hurt = "usual" }

[character.hero]
appears = { mode = "mod:field" }
"""


def write(pack, content):
    (pack / "content").mkdir()
    (pack / "content" / "all.toml").write_text(content)
    (pack / "mod.toml").write_text('id = "mod"\nname = "Mod"\nversion = "1.0.0"\napi = 1\n')
    return pack


@pytest.mark.parametrize(
    ("happen", "heard"),
    [
        (lambda arena: arena.world.hurt(arena.spawn("mod:plain", 300), 1e6), (6, 1)),
        (lambda arena: arena.world.hurt(arena.spawn("mod:noisy", 300), 1e6), (7, 1)),
        (lambda arena: arena.world.hurt(arena.player, 1), (6, 1)),
        (lambda arena: arena.world.sound("mod:own", 0.5), (7, 0.5)),
    ],
)
def test_an_event_plays_its_contents_sound_or_else_the_modes(speaker, pack, happen, heard):
    arena = Arena("mod:field", mods=[write(pack, CONTENT)])
    speaker.audio.load(arena._run.blueprint.content.values())
    speaker.wait(0.1)
    happen(arena)
    arena.step()
    for effect in arena.events():
        speaker.audio.hear(arena.world, effect)
    speaker.until(speaker.playing)
    assert speaker.playing() == [heard]


@pytest.mark.parametrize("game", ["geowar", "neo", "runner", "runner:classic"])
def test_each_game_has_its_own_tune(game):
    world = Arena(game).world
    assert isinstance(world.content(world.mode.music), Music)
    assert world.mode.music.startswith(game.partition(":")[0])


def test_the_manuals_examples_load_and_can_be_heard(pack):
    examples = "".join(re.findall(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL))
    (pack / "assets").mkdir()
    (pack / "assets" / "thwack.ogg").write_bytes(Path(__file__).with_name("beep.ogg").read_bytes())
    world = Arena("geowar", mods=[write(pack, examples)]).world
    frost = world.content(world.content("mod:yeti").sounds.death)
    assert isinstance(frost, Sound)
    assert render_sound(frost).max() > 0.05
    assert world.mode.music == "mod:glacier"
    assert render_music(world.content("mod:glacier")).max() > 0.05
    assert world.content("prismcade:hit_sound").file.endswith("thwack.ogg")

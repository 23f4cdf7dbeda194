"""Music that scripts change, and sounds that are made before they are needed."""

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run

CONTENT = """
[mode.hall]
music = "short"
[character.guest]
appears = { mode = "hall" }
[sound.bell]
tones.a = { seconds = 9 }
[music.short]
bars = 1
tracks.a = { notes = "C4" }
[music.long]
bars = 2
tracks.a = { notes = "C4" }
"""
MAIN = """
game.on("tick", function()
  if game.tick == 2 then game.music("long", 2) end
  if game.tick == 4 then game.music() end
  if game.tick == 6 then game.music("long", 0, 0.5) end
  if game.tick == 8 then game.music("bell") end
end)
"""


@pytest.fixture(scope="module")
def blueprint(tmp_path_factory):
    pack = tmp_path_factory.mktemp("packs") / "hall"
    (pack / "content").mkdir(parents=True)
    (pack / "mod.toml").write_text('id = "hall"\nname = "Hall"\nversion = "1.0.0"\napi = 1\n')
    (pack / "content/hall.toml").write_text(CONTENT)
    (pack / "main.lua").write_text(MAIN)
    library = load_library(Selection(mods=(pack,), no_mods=True))
    assert not library.faults
    return library.blueprint


@pytest.fixture
def play_to(blueprint, speaker):
    run = Run(blueprint, Options(mode="hall:hall"))
    speaker.audio.load(blueprint.content.values())
    speaker.wait(0.1)

    def play_to(tick):
        while run.tick < tick:
            run.step({})
        speaker.audio.follow(run)
        speaker.update()
        speaker.until(lambda: speaker.audio.ready)
        return run

    return play_to


def test_a_script_fades_to_a_tune_and_back(speaker, play_to):
    play_to(1)
    speaker.wait(1)
    assert speaker.playing() == [(2, 1)]
    play_to(2)
    speaker.wait(1)
    assert [volume for _, volume in speaker.playing()] == pytest.approx([0.5, 0.5], abs=0.02)
    speaker.wait(1.1)
    assert speaker.playing() == [(4, 1)]
    play_to(4)
    speaker.wait(1.1)
    assert speaker.playing() == [(2, 1)]


def test_a_late_listener_hears_the_tune_until_its_pack_goes_off(speaker, play_to):
    play_to(7)
    speaker.wait(0.1)
    assert speaker.playing() == [(4, 0.5)]
    (fault,) = play_to(8).guard.faults
    assert "'hall:bell' is of the kind sound, and is no music" in str(fault)
    speaker.wait(1)
    assert speaker.playing() == [(2, 1)]


def test_an_expected_effect_plays_at_once(speaker, play_to):
    play_to(1)
    speaker.audio.play("hall:bell")
    assert 9 in speaker.lengths()

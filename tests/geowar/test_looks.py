from pathlib import Path
from unittest.mock import MagicMock

import pygame

from prismcade.core.shell.snapshot import Snapshot
from prismcade.testing import Arena


def words(arena):
    """All the text that the mode draws."""
    canvas = MagicMock(time=0, best=0, width=1280, height=720)
    canvas.position.return_value = (0, 0)
    arena._run.draw(canvas)
    assert not arena.faults
    return [call.args[0] for call in canvas.text.call_args_list]


def test_every_piece_has_a_picture_of_its_own(cli):
    kinds = {"character", "enemy", "boss", "weapon", "item", "pickup", "obstacle"}
    world = Arena("geowar").world
    ids = [
        it["id"]
        for it in cli("list", "--json").json
        if it["source"] == "geowar" and it["kind"] in kinds
    ]
    files = [Path(world.content(id).sprite) for id in ids]
    assert len({file.read_text() for file in files}) == len(ids) >= 26
    for file in files:
        picture = pygame.image.load_sized_svg(file, (64, 64))
        assert pygame.mask.from_surface(picture).count() > 400, file.name


def test_the_hud_shows_health_level_time_and_the_wait_for_the_next_boss(field):
    arena = field(start_at=65, level=3)
    arena.player.max_health, arena.player.health = 80, 0.2
    assert {"1 / 80", "Level 3", "1:05", "Boss in 0:25"} <= set(words(arena))


def test_in_the_final_wave_every_boss_has_its_name_and_the_hud_counts_them(field):
    arena = field(start_at=599)
    assert "Final wave in 0:01" in words(arena)
    arena.step(seconds=1.1)
    dead, *others = arena.world.find("boss")
    arena.kill(dead)
    shown = words(arena)
    assert "Final wave: 5 of 6 left" in shown
    assert [boss for boss in (dead, *others) if f"{boss.content.name}  Lv 6" in shown] == others


def test_drawing_the_final_wave_changes_nothing_in_it(field):
    def play(drawn):
        arena = field(start_at=600, keep=["waves", "scatter"], armed=True, invincible=True)
        snapshot = Snapshot()
        for _ in range(8):
            arena.step(seconds=1, bot=True)
            if drawn:
                snapshot.frame(arena._run)
        assert not snapshot.problems and not arena.faults
        return arena.result()["state_hash"]

    assert play(drawn=True) == play(drawn=False)

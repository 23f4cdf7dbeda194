"""Danger and the player can be told at a glance, and without seeing red."""

import numpy as np
import pygame
import pytest

from prismcade.core.shell.paint import Sprites, pixels
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.run import Run

#: What linear red, green and blue add to brightness with protanopia.
WEIGHTS = np.array([0.114, 0.783, 0.103])
#: Brighter than any floor of the stock games' open arenas.
FLOOR = "#141830"


def brightness(surface):
    return (pygame.surfarray.array3d(surface) / 255) ** 2.2 @ WEIGHTS


def contrast(light, dark):
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("game", ["geowar", "neo", "runner", "prismcade"])
def test_whatever_hurts_stands_out_with_protanopia(library, game):
    """A fifth of a thing has a contrast of 3 with the floor, and so has a tenth of a shot of 7."""
    sprites, dim, seen = Sprites(print), [], 0
    for body in library.blueprint.content.values():
        if not (isinstance(body, Body) and body.id.startswith(game)) or body.sprite == "none":
            continue
        shot = body.role == "shot" and body.shape == "circle" and body.team != "player"
        if not (shot or body.team == "enemy" or body.kind in ("runner:barrier", "runner:field")):
            continue
        size = round(min(max(2 * body.radius * body.sprite_scale, 16), 48))
        picture = sprites.cache.get(*sprites.lit(body, size, 0, True, shot))
        (floor := pygame.Surface(picture.size)).fill(FLOOR)
        dark = brightness(floor).max()
        floor.blit(picture, (0, 0), special_flags=pixels.OVER)
        area = (
            pygame.surfarray.array_alpha(sprites.cache.get(*sprites.lit(body, size, 0, False)))
            > 128
        ).sum()
        ranked = np.sort(contrast(brightness(floor), dark), axis=None)[::-1]
        seen += 1
        if ranked[area // 5] < 3 or (shot and ranked[area // 10] < 7):
            dim.append((body.id, round(ranked[area // 5], 1), round(ranked[area // 10], 1)))
    assert seen and not dim


@pytest.mark.parametrize(
    ("id", "sizes"), [("warning", {"radius": 200}), ("beam_warning", {"radius": 30, "length": 400})]
)
def test_a_red_warning_has_a_bright_edge_and_stripes_with_protanopia(library, id, sizes):
    run = Run(library.blueprint, Options(mode="range"))
    run.world.spawn(f"prismcade:{id}", 2000, 2000, **sizes)
    for _ in range(15):
        run.step({})
    row = contrast(brightness(Snapshot().frame(run))[:, 360], 0)
    end = 640 + sizes["radius"] + sizes.get("length", 0)
    assert row[end - 3 : end + 3].max() > 7
    inside = row[650 : end - 14]
    peaks = (inside[2:-2] > 1.5 * inside[:-4]) & (inside[2:-2] > 1.5 * inside[4:])
    assert np.diff(peaks.astype(int)).clip(0).sum() >= 3


def test_in_the_final_wave_the_player_is_ringed_and_the_bars_keep_off_the_fight(library):
    options = Options(mode="geowar:survival", character="geowar:knight", invincible=True)
    run = Run(library.blueprint, options)
    while run.prompts:
        run.step(run.autoplay(None))
    world, player = run.world, run.world.player
    turns = np.linspace(0, 2 * np.pi, 90)

    def ring(beyond):
        radius = player.radius * player.content.sprite_scale + beyond
        return light[
            (640 + radius * np.cos(turns)).astype(int), (360 + radius * np.sin(turns)).astype(int)
        ]

    light = brightness(Snapshot().frame(run))
    assert ring(9).max() < 0.3
    for boss, _ in world.pool("bosses"):
        world.spawn(boss.id, player.x + world.random.uniform(-30, 30), player.y)
    run.step({})
    snapshot = Snapshot()
    light = brightness(snapshot.frame(run))
    assert world.count("boss") >= 6
    assert contrast(ring(9).min(), np.median(ring(12))) > 7

    bars = []

    class Canvas:
        width = 1280

        def __getattr__(self, name):
            return lambda *box, **_: bars.append(box) if name == "bar" else None

    verb = next(it for name, it in world.mode.verbs if name == "boss_bars")
    verb.draw(world, Canvas())
    assert len(bars) >= 6 and max(y + height for _, y, _, height, *_ in bars) <= 720 / 6

"""Nothing passes through a solid, and one that has gone stops nothing."""

import pytest

from prismcade import hookimpl

PANE = "[obstacle.pane]\nshape = 'rect'\nwidth = 3000\nheight = 2"


@pytest.mark.parametrize("speed", [1500, 1e5])
@pytest.mark.parametrize("way", ["walks", "dashes", "is knocked back"])
def test_the_player_stops_at_a_thin_wall(lab, way, speed):
    arena = lab(PANE)
    player, pane = arena.player, arena.spawn("lab:pane", 0, 50)
    behind = arena.spawn("lab:post", 0, 90, damage=5)
    player.speed = speed
    if way == "dashes":
        arena.world.run(player, lambda self: self.dash(900, speed, angle=90))
    elif way == "is knocked back":
        arena.spawn("lab:dart", 0, -5, angle=90, speed=1, knockback=speed).team = "enemy"
    arena.step(20, move=(0, way == "walks"))
    assert player.y == pytest.approx(pane.y - 1 - player.radius)
    assert behind.content.id not in arena.result()["damage"]


def test_a_crowd_presses_nobody_through(lab):
    arena = lab(PANE, invincible=True)
    pane = arena.spawn("lab:pane", 0, 50)
    arena.world.spawn_many("lab:biter", [2000] * 800, 2070, radius=9)
    for _ in range(60):
        arena.step()
        assert arena.world.group("lab:biter")["y"].min() > pane.y + 9.99


def test_a_moving_solid_pushes_what_it_would_have_passed(lab):
    arena = lab(PANE)
    pane = arena.spawn("lab:pane", 0, -300, vy=30_000)
    arena.step()
    assert arena.player.y == pytest.approx(pane.y + 1 + arena.player.radius) and pane.y == 2200


@pytest.mark.parametrize("let_through", [False, True])
def test_a_listener_hears_of_a_solid_once_a_tick_and_may_let_one_through(lab, let_through):
    arena, heard = lab(PANE), []
    pane = arena.spawn("lab:pane", 0, 50)

    class Gate:
        @hookimpl
        def collide(self, world, event):
            heard.append((world.tick, event.source))
            event.cancelled = let_through

    arena.listen(Gate())
    arena.step(60, move=(0, 1))
    assert (arena.player.y > pane.y) == let_through
    assert heard and heard == [(tick, pane) for tick in sorted({tick for tick, _ in heard})]


@pytest.mark.parametrize("how", ["removed", "intangible"])
def test_a_solid_that_has_gone_is_in_nobodys_way(lab, how):
    arena = lab()
    rock = arena.spawn("lab:rock", 300, 0)
    assert arena.world.free_place(rock.x, rock.y) != (rock.x, rock.y)
    rock.remove() if how == "removed" else setattr(rock, "intangible", True)
    assert arena.world.free_place(rock.x, rock.y) == (rock.x, rock.y)
    assert arena.spawn("lab:post", 300, 0).distance_to(rock) == 0


def test_one_that_is_put_inside_a_wall_of_tiles_gets_out(lab):
    arena = lab()
    tiles = [arena.spawn("lab:block", dx, 300, width=60) for dx in range(-120, 121, 60)]
    arena.player.x, arena.player.y = tiles[2].x + 28, tiles[2].y + 1
    arena.step(3)
    assert abs(arena.player.y - tiles[2].y) >= 30 + arena.player.radius - 0.01

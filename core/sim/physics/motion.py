"""Movement: velocity, knockback, attachment, and pickups flying to the player."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim.entities import columns as c

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

#: The share of a knockback's remaining distance that is covered each tick.
PUSH_RATE = 0.2
#: Shots this far outside the arena are gone.
_MARGIN = 400
_PULL_START, _PULL_GAIN, _PULL_TOP = c.real(160), c.real(22), c.real(5000)
_PICKUP, _NOBODY = c.whole(c.PICKUP), c.whole(c.NOBODY)
_STEP, _PUSH_LEFT = c.real(c.STEP), c.real(1 - PUSH_RATE)


def remember_places(table: c.Table) -> None:
    table.moves[:2, : table.top] = table.moves[2:, : table.top]


def move(run: Run) -> None:
    table, f, top = run.table, run.table.f, run.table.top
    _pull_pickups(run)
    for place, velocity, push in ((f["x"], f["vx"], f["push_x"]), (f["y"], f["vy"], f["push_y"])):
        place, push = place[:top], push[:top]
        place += velocity[:top] * _STEP + push
        push *= _PUSH_LEFT
        if run.tick % 16 == 0:
            # Left to decay for ever they would turn into denormals, which are slow.
            push[np.abs(push) < 0.01] = 0
            np.clip(place, -1e7, 1e7, out=place)
    table.clock[:top] += f["attack_speed"][:top].astype(float)


def follow_anchors(table: c.Table) -> None:
    f = table.f
    rows = (table.i["anchor"][: table.top] != _NOBODY).nonzero()[0]
    if len(rows):
        anchors = table.i["anchor"][rows].astype(np.intp)
        f["x"][rows] = f["x"][anchors] + f["offset_x"][rows]
        f["y"][rows] = f["y"][anchors] + f["offset_y"][rows]


def expire(run: Run) -> None:
    table, top = run.table, run.table.top
    over = table.i["expires"][:top] <= run.tick
    if run.tick % 8 == 0:
        mode = run.mode
        far = np.abs(table.f["x"][:top] - mode.width / 2) > mode.width / 2 + _MARGIN
        far |= np.abs(table.f["y"][:top] - mode.height / 2) > mode.height / 2 + _MARGIN
        over |= far & (table.i["role"][:top] == c.SHOT) & (table.i["anchor"][:top] == 0)
    rows = (over & table.live()).nonzero()[0]
    if len(rows):
        run.population.remove(rows)


def _pull_pickups(run: Run) -> None:
    player, table, f = run.player, run.table, run.table.f
    if player is None or not player.pickup_range:
        return
    rows = ((table.i["role"][: table.top] == _PICKUP) & table.live()).nonzero()[0]
    dx, dy = player.x - f["x"][rows], player.y - f["y"][rows]
    squares = dx * dx + dy * dy
    # Once caught, a pickup is steered, and speeds up until it arrives.
    at = np.logical_or(squares <= player.pickup_range**2, table.i["steered"][rows]).nonzero()[0]
    if len(at):
        rows, distance = rows[at], np.sqrt(squares[at]) + np.float32(1e-3)
        table.i["steered"][rows] = 1
        speed = f["speed"][rows] = np.minimum(
            np.maximum(f["speed"][rows] + _PULL_GAIN, _PULL_START), _PULL_TOP
        )
        scale = np.minimum(speed / distance, c.RATE)
        f["vx"][rows], f["vy"][rows] = dx[at] * scale, dy[at] * scale

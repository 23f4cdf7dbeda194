"""The horde workload as a competent pygame game has it: sprites, vectors and a spatial hash."""

import math
import random
from collections import defaultdict

import numpy as np
import pygame
from pygame import Vector2

from benchmarks.workload import Array, State

CELL, STEP = 24, 1 / 60
AHEAD = ((1, 0), (-1, 1), (0, 1), (1, 1))
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]


def disc(radius: int, color: str) -> pygame.Surface:
    image = pygame.Surface((radius * 2, radius * 2), pygame.SRCALPHA)
    pygame.draw.circle(image, color, (radius, radius), radius)
    return image


class Thing(pygame.sprite.Sprite):
    def __init__(
        self, image: pygame.Surface, place: Vector2, motion: Vector2, health: float
    ) -> None:
        super().__init__()
        self.picture = image
        self.place = place
        self.motion = motion
        """A shot's velocity; the push that an enemy has gathered in this tick."""
        self.health = health


class Sprites:
    def __init__(self, state: State) -> None:
        self.side, self.health, self.ticks, self.hits = state.side, state.health, state.tick, 0
        self.random = random.Random(1)
        self.goal = Vector2()
        self.screen = pygame.Surface((1280, 720))
        enemy, shot = disc(12, "green"), disc(4, "yellow")
        self.enemies = [
            Thing(enemy, Vector2(x, y), Vector2(), hp) for x, y, hp in state.enemies.tolist()
        ]
        self.shots = [
            Thing(shot, Vector2(it[:2]), Vector2(it[2:]), 0) for it in state.shots.tolist()
        ]

    def tick(self) -> None:
        self.ticks += 1
        self.goal = Vector2(self.side / 2) + Vector2(200, 0).rotate_rad(self.ticks * STEP * 0.5)
        cells = self.chase_and_sort()
        self.shoot(cells)
        self.separate(cells)

    def chase_and_sort(self) -> dict[tuple[int, int], list[Thing]]:
        cells, goal = defaultdict(list), self.goal
        for enemy in self.enemies:
            place = enemy.place
            if enemy.health <= 0:
                place.update([self.random.uniform(12, self.side - 12) for _ in "xy"])
                enemy.health = self.health
            place.move_towards_ip(goal, 60 * STEP)
            cells[int(place.x // CELL), int(place.y // CELL)].append(enemy)
        return cells

    def shoot(self, cells: dict[tuple[int, int], list[Thing]]) -> None:
        for index, shot in enumerate(self.shots):
            place = shot.place
            place += shot.motion * STEP
            column, line = int(place.x // CELL), int(place.y // CELL)
            best, nearest = 16.0 * 16, None
            for dx, dy in AROUND:
                for enemy in cells.get((column + dx, line + dy), ()):
                    if (square := place.distance_squared_to(enemy.place)) <= best:
                        best, nearest = square, enemy
            if nearest is not None:
                nearest.health -= 1
                self.hits += 1
            if nearest is not None or not (0 <= place.x <= self.side and 0 <= place.y <= self.side):
                self.launch(shot, central=index % 10 == 0)

    def launch(self, shot: Thing, central: bool) -> None:
        roll = self.random.random
        if central:
            far = Vector2(300 * math.sqrt(roll()), 0).rotate(roll() * 360)
            shot.place = Vector2(self.side / 2) + far
        else:
            shot.place = Vector2(roll(), roll()) * self.side
        shot.motion = Vector2(400, 0).rotate(roll() * 360)

    def separate(self, cells: dict[tuple[int, int], list[Thing]]) -> None:
        for (column, line), own in cells.items():
            nearby = list(own)
            for dx, dy in AHEAD:
                nearby += cells.get((column + dx, line + dy), ())
            for after, enemy in enumerate(own, 1):
                place, push = enemy.place, enemy.motion
                for other in nearby[after:]:
                    distance = place.distance_to(other.place)
                    if 0 < distance < 24:
                        shove = (other.place - place) * ((24 - distance) * 0.25 / distance)
                        push -= shove
                        other.motion += shove
        edge = self.side - 12
        for enemy in self.enemies:
            place, push = enemy.place, enemy.motion
            if push:
                push.clamp_magnitude_ip(12)
                place += push
                push.update(0, 0)
                if not (12 <= place.x <= edge and 12 <= place.y <= edge):
                    place.update(min(edge, max(12, place.x)), min(edge, max(12, place.y)))

    def frame(self) -> None:
        """A tick, and what is in view as plain discs, with no effects."""
        self.tick()
        corner = self.goal - Vector2(640, 360)
        view = pygame.FRect(corner, (1280, 720)).inflate(24, 24)
        self.screen.fill("black")
        self.screen.fblits(
            [
                (thing.picture, thing.place - corner)
                for things in (self.enemies, self.shots)
                for thing in things
                if view.collidepoint(thing.place)
            ]
        )

    def places(self) -> Array:
        return np.array([tuple(enemy.place) for enemy in self.enemies], np.float32)

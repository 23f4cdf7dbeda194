"""The tutorial: each lesson waits until the player has done what it asks."""

from collections.abc import Callable

import attrs

from prismcade import VIEW, Bot, Canvas, Death, Entity, Steps, World, hookimpl
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.hues import RAINBOW, palette
from prismcade.plugins.neo.rules.lookup import foes
from prismcade.plugins.neo.rules.motion import PEACEFUL
from prismcade.plugins.neo.rules.rewards import ELIXIRS
from prismcade.plugins.neo.rules.stages import STAGE, Stage
from prismcade.plugins.neo.rules.waves import Wave, send

LESSON = "neo:lesson"
_ELEMENTALS = ("cinder_imp", "storm_whispling", "crystal_automaton", "entropic_wraith")


@attrs.frozen
class Lesson:
    task: str
    """What to do. An action's name in braces stands for its control."""
    reason: str
    action: str = ""
    """The action that it waits for, if that is all it asks."""


def script(self: Actor) -> Steps:
    lessons = (move, cast, turn, pick, defend, gather, unleash)
    for number, lesson in enumerate(lessons):
        title = f"Lesson {number + 1} of {len(lessons)}"
        self.world.state[STAGE] = Stage(title, "#3040a0", number / len(lessons))
        yield lesson(self.world)
        self.world.sound("prismcade:level_up_sound")
        yield 0.8
    self.world.win("Neo is ready. Entropy awaits in the Campaign.")


def move(world: World) -> Steps:
    _teach(world, "Move with {move}, and take the Primordial Mana", "It scores 1000.")
    _place(world, "primordial_mana", 900, 380)
    yield _until(lambda: not world.count("pickup"))


def cast(world: World) -> Steps:
    _teach(world, "Point at the imps and cast with {cast}", "Hold it for a stream. Red hurts red.")
    yield _targets(world, "cinder_imp", "cinder_imp")


def turn(world: World) -> Steps:
    task = "Change colour with {hue}, to match the automaton"
    _teach(world, task, "Any other colour only ripples off it.")
    yield _targets(world, "crystal_automaton")


def pick(world: World) -> Steps:
    task = "Go straight to a colour with {pick}"
    _teach(world, task, "The colours are numbered at the foot of the screen.", "pick")
    # A pad has no numbers, so going on turning the wheel passes this lesson too.
    turns = 0
    while turns < len(palette(world)) * 2:
        inputs = [world.input_of(player) for player in world.players]
        if any(given.number("pick") for given in inputs):
            break
        turns += any(given.number("hue") for given in inputs)
        yield
    _teach(world, "Free one of each colour", "Each colour has its own symbol.")
    yield _targets(world, *_ELEMENTALS)


def defend(world: World) -> Steps:
    _teach(world, "Stop them before they reach the bottom", "Each one that gets by costs health.")
    send(world, Wave(enemy="cinder_imp", count=3, side="left"))
    yield 3
    send(world, Wave(enemy="crystal_automaton", count=1, side="right"))
    yield _until(lambda: not foes(world))


def gather(world: World) -> Steps:
    _teach(world, "Gather seven Elixirs", "They fill the gauge at the bottom left.")
    for place in range(7):
        _place(world, "elixir", 370 + place * 90, 470 - 25 * min(place, 6 - place))
    yield _until(lambda: not world.count("pickup"))


def unleash(world: World) -> Steps:
    task = "Become the Rainbow God with {ultimate}"
    _teach(world, task, "For seven seconds nothing hurts you, and you hurt every colour.")
    while not any(player[RAINBOW] for player in world.players):
        for player in world.players:
            player[ELIXIRS] = 7
        yield
    _teach(world, "Sweep them all away", "A rainbow matches every colour.")
    yield _targets(world, *_ELEMENTALS * 2)


def _teach(world: World, task: str, reason: str, action: str = "") -> None:
    world.state[LESSON] = Lesson(task, reason, action)


def _until(done: Callable[[], bool]) -> Steps:
    yield
    while not done():
        yield


def _place(world: World, id: str, x: float, y: float) -> None:
    if thing := world.spawn(id, x, y):
        thing.lifetime = float("inf")


def _targets(world: World, *ids: str) -> Steps:
    """Enemies that hold still and hold their fire, until all are gone."""
    for place, id in enumerate(ids):
        x = world.mode.width / 2 + (place - (len(ids) - 1) / 2) * 120
        if target := world.spawn(id, x, 270, speed=0, damage=0, mass=1000):
            target.state[PEACEFUL] = True
            world.effect("ripple", x, 270, 70, target.content.color)
    yield _until(lambda: not foes(world))


@hookimpl(tryfirst=True)
def death(world: World, event: Death, entity: Entity) -> None:
    if entity in world.players:
        event.cancel()
        entity.health = entity.max_health


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    if lesson := world.state.get(LESSON):
        controls = {action: canvas.control(action) for action in world.mode.actions}
        middle = VIEW[0] / 2
        canvas.rect(middle - 360, 56, 720, 68, "#0b0d26b0", corner=12)
        canvas.rect(middle - 360, 56, 720, 68, "#4a5590", 2, 12)
        canvas.text(lesson.task.format_map(controls), middle, 78, 24, align="center")
        canvas.text(lesson.reason, middle, 106, 17, "#aab4dc", "center")


@hookimpl(trylast=True)
def autoplay(world: World, bot: Bot) -> None:
    if lesson := world.state.get(LESSON):
        bot.actions["ultimate"] = world.tick % 2 == 0 and not world.count("pickup")
        if lesson.action:
            bot.actions[lesson.action] = 1

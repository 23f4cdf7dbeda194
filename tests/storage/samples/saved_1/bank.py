"""A plugin that scores what it has saved."""

from prismcade import hookimpl


@hookimpl
def start(world):
    world.score = world.saved.get("coins", 0)

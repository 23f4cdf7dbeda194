"""The page that a run opens with."""

import attrs

from prismcade import Option, Verb, World, hookimpl


@attrs.frozen(kw_only=True)
class Story(Verb):
    """For a mode: show a page of text before play starts, unless it is a second try."""

    title: str
    """Its heading."""
    text: str
    """What it tells."""
    button: str = "Begin"
    """The label of the button that closes it."""

    @hookimpl
    def start(self, world: World) -> None:
        if world.retry:
            return
        option = Option(self.button, id=world.player.content.id)
        world.ask(self.title, [option], text=self.text.strip(), style="story")

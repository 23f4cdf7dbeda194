"""The signal fire calls in all the experience that was left lying in the halls."""

from prismcade import Event, World, hookimpl


@hookimpl(specname="prismcade:shrine_used")
def shrine_used(world: World, event: Event) -> None:
    if event.shrine.matches("signal_fire"):
        for pickup in world.find("pickup"):
            if "give_experience" in dict(pickup.content.verbs):
                # A pickup that is steered has been caught, and flies to the nearest player.
                pickup.steered = True

"""Asking a bot for its move."""

from typing import Any

from prismcade.core.sim.model.inputs import CHOOSE, Bot, Controls, Prompt, default_choice
from prismcade.core.sim.runtime.dispatch import Dispatch


def ask_bot(
    dispatch: Dispatch, bot: Bot, controls: Controls, prompt: Prompt | None
) -> dict[str, Any]:
    """One seat's actions for the next step. A listener that leaves wrong ones is muted."""
    sound: dict[str, Any] = {CHOOSE: default_choice(prompt)} if prompt else {}
    bot.actions = dict(sound)

    def check() -> None:
        wanted, bot.actions = bot.actions, dict(sound)
        choice = wanted.pop(CHOOSE, sound.get(CHOOSE))
        for name in wanted:
            controls.input.held(name)
        clean = controls.clean(wanted)
        if prompt and choice not in range(len(prompt.options)):
            raise ValueError(f"the prompt has no option {choice!r}")
        if prompt and prompt.options[int(choice)].disabled:
            choice = sound[CHOOSE]
        sound.clear()
        sound.update({CHOOSE: int(choice)} if prompt else clean)
        bot.actions = dict(sound)

    dispatch.observe("autoplay", bot, check)
    return sound if prompt else {name + controls.suffix: it for name, it in sound.items()}

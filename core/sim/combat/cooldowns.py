"""The size of the table of hit cooldowns, which the kernel keeps in the run's memory."""

from prismcade.core.sim.physics.kernel import Kernel


def make_room(kernel: Kernel) -> None:
    """Forget the cooldowns that are over, and leave the table a quarter full at most."""
    kernel.move_cooldowns(kernel.sim.cooldown_slots)
    slots = 1 << max(10, (4 * kernel.sim.cooldowns_used).bit_length())
    if slots != kernel.sim.cooldown_slots:
        kernel.move_cooldowns(slots)

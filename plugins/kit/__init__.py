"""What games share: kinds of content, verbs for TOML, and the vocabulary of scripts."""

import inspect
from collections.abc import Generator

from prismcade import Death, Entity, Registry, World, hookimpl, only
from prismcade.plugins.kit import (
    boss_bars,
    boss_music,
    chests,
    deck,
    effects,
    hands,
    levelling,
    loot,
    movement,
    party_panels,
    revival,
    rewards,
    shooting,
    summary,
    waves,
)
from prismcade.plugins.kit.deck import draw_lots
from prismcade.plugins.kit.evolution import Evolution, evolutions
from prismcade.plugins.kit.horde import attacks, danger, elites, landmarks, roster, shield
from prismcade.plugins.kit.kinds import Boss, Collectible, Enemy, Item, Obstacle, Projectile, Weapon
from prismcade.plugins.kit.lives import Lives
from prismcade.plugins.kit.patterns import bending, bursting, flight, following
from prismcade.plugins.kit.players import nearest_player
from prismcade.plugins.kit.progress import gold, pages, perks, tracker
from prismcade.plugins.kit.progress.achievements import Achievement
from prismcade.plugins.kit.rotation import BossRotation
from prismcade.plugins.kit.scaling import Scaling
from prismcade.plugins.kit.score import ScoreDisplay
from prismcade.plugins.kit.scripting.actor import Actor
from prismcade.plugins.kit.shop import Shop
from prismcade.plugins.kit.waves import out_of_sight

__all__ = [
    "Actor",
    "Boss",
    "BossRotation",
    "Enemy",
    "Evolution",
    "Item",
    "Lives",
    "Projectile",
    "Scaling",
    "ScoreDisplay",
    "Weapon",
    "draw_lots",
    "evolutions",
    "nearest_player",
    "out_of_sight",
]

_take_gear, _use_up = rewards.take_gear, rewards.use_up
_remember_gear, _list_gear = summary.remember_gear, summary.list_gear
_begin_progress, _close_progress = tracker.begin, tracker.close
_pocket_gold, _sum_up_gold, _show_progress = tracker.pocket, tracker.sum_up, pages.show
_crown = elites.crown


@hookimpl
def register(registry: Registry) -> None:  # untranslated
    for name, kind in {
        "enemy": Enemy,
        "boss": Boss,
        "projectile": Projectile,
        "weapon": Weapon,
        "item": Item,
        "pickup": Collectible,
        "obstacle": Obstacle,
        "prismcade:achievement": Achievement,
        "prismcade:upgrade": perks.Upgrade,
        "prismcade:twist": perks.Twist,
        "prismcade:elite": elites.Elite,
        "prismcade:danger": danger.Danger,
        "prismcade:landmark": landmarks.Landmark,
    }.items():
        registry.kind(name, kind)

    for name, verb in {
        "chase": movement.Chase,
        "drift": movement.Drift,
        "homing": movement.Homing,
        "bounce": movement.Bounce,
        "ricochet": movement.Ricochet,
        "grow": movement.Grow,
        "shoot": shooting.Shoot,
        "orbit": shooting.Orbit,
        "ray": shooting.Ray,
        "on_hit": effects.OnHit,
        "split": effects.Split,
        "drop": effects.Drop,
        "regenerate": effects.Regenerate,
        "boost": rewards.Boost,
        "heal": rewards.Heal,
        "give_experience": rewards.GiveExperience,
        "give_score": rewards.GiveScore,
        "give_cards": chests.GiveCards,
        "walk": movement.Walk,
        "levelling": levelling.Levelling,
        "loot": loot.Loot,
        "waves": waves.Waves,
        "scatter": waves.Scatter,
        "boss_bars": boss_bars.BossBars,
        # Names that came after the first release keep the namespace, and so shadow no plugin's own.
        "prismcade:boss_rotation": BossRotation,
        "prismcade:boss_music": boss_music.BossMusic,
        "prismcade:lives": Lives,
        "prismcade:party_panels": party_panels.PartyPanels,
        "prismcade:revival": revival.Revival,
        "prismcade:scaling": Scaling,
        "prismcade:score_display": ScoreDisplay,
        "prismcade:shop": Shop,
        "prismcade:gold": gold.Gold,
        "prismcade:give_gold": gold.GiveGold,
        "prismcade:stat_sheet": summary.StatSheet,
        "prismcade:curve": bending.Curve,
        "prismcade:accelerate": bending.Accelerate,
        "prismcade:burst": bursting.Burst,
        "prismcade:follow": following.Follow,
        "prismcade:volley": attacks.Volley,
        "prismcade:charge": attacks.Charge,
        "prismcade:beam": attacks.Beam,
        "prismcade:blast": attacks.Blast,
        "prismcade:rally": attacks.Rally,
        "prismcade:shield": shield.Shield,
        "prismcade:roster": roster.Roster,
        "prismcade:dangers": danger.Dangers,
        "prismcade:shrine": landmarks.Shrine,
    }.items():
        registry.verb(name, verb)

    for name, function in vars(Actor).items():
        if inspect.isfunction(function) and not name.startswith("_"):
            registry.script_verb(name, function)

    registry.imply("boss", "aura_marker")
    registry.imply("warning", "danger_marker")

    registry.field(Lives.field, low=0, high=99, description="How many `lives` a player has left.")
    more = "Added to the number of cards in its hands."
    registry.field(levelling.EXTRA_CARDS, low=-5, high=5, description=more)
    luck = "At 1, each step of `rarity` is twice as likely, and so are a chest's `spoils`."
    registry.field(deck.LUCK, low=-0.9, high=100, description=luck)
    area = "Multiplies the size of its shots and area attacks, and of its gear's."
    registry.field("area", 1, low=0.05, high=100, shared=True, description=area)
    registry.field(gold.GAIN, 1, low=0, description="Multiplies the gold that the run earns.")
    registry.field("experience_gain", 1, low=0, description="Multiplies the experience it gains.")
    for name, description in {
        "extra_shots": "Added to the count of its `shoot` and `orbit`.",
        "experience": "What an enemy is worth; what the player has toward the next level.",
        "experience_needed": "What the player's next level takes.",
        "bonus_cards": "Choices of cards that the player is still owed.",
        hands.REROLLS: "How many hands it may still reroll.",
        hands.SKIPS: "How many hands it may still skip.",
        hands.BANISHES: "How many cards it may still banish.",
        "generation": "How many splits lie behind it.",
        "phase": "Which of its `phases` it is in, from 1.",
    }.items():
        registry.field(name, low=0, description=description)
    for name, description in {
        flight.DELAY: "The share of its first tick that had passed when a `burst` made it.",
        bursting.SECONDARY: "1 in a line of bursts that `on_hit` spawned, which spawns no more.",
        following.LEG: "Which straight piece of the path of its `follow` it is on.",
        following.LEG_LEFT: "How far it is from the end of that piece.",
    }.items():
        registry.field(name, description=description)


# Wrappers, since only after all other listeners is it known that none has cancelled.
@hookimpl(specname="spawn", wrapper=True, tryfirst=True)
@only("boss")
def _boss_arrives(world: World, entity: Entity) -> Generator[None, object, object]:
    results = yield
    if entity.alive:
        world.emit("boss_arrived", boss=entity)
    return results


@hookimpl(specname="death", wrapper=True, tryfirst=True)
@only("boss")
def _boss_falls(world: World, event: Death) -> Generator[None, object, object]:
    results = yield
    if not event.cancelled and event.entity.matches("boss"):
        world.emit("boss_defeated", boss=event.entity, killer=event.killer)
    return results

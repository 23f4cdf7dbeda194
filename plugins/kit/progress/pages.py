"""The kit's pages of progress: achievements, upgrades and the collection."""

from functools import partial
from typing import Any

from prismcade import Body, Character, Content, Gear, Mode, Progress, hookimpl
from prismcade.plugins.kit.kinds import stock_key
from prismcade.plugins.kit.progress.achievements import Achievement, is_collected
from prismcade.plugins.kit.progress.ledger import Ledger, Table
from prismcade.plugins.kit.progress.perks import Upgrade, effects, twists_of

_ACHIEVEMENTS, _UPGRADES, _COLLECTION = "Achievements", "Upgrades", "Collection"
_SECTIONS = {
    "character": "Characters",
    "weapon": "Weapons",
    "item": "Items",
    "enemy": "Enemies",
    "prismcade:elite": "Elites",
    "boss": "Bosses",
    "prismcade:landmark": "Landmarks",
}


@hookimpl(specname="progress", tryfirst=True)
def show(progress: Progress) -> None:
    ledger = Ledger(progress.saved, progress.game)
    progress.twists += twists_of(progress.date, progress.cast)
    progress.data |= {
        "runs": int(ledger.number("totals", "runs", progress.game)),
        "wins": int(ledger.number("totals", "wins", progress.game)),
        "gold": ledger.gold,
        "achievements": _achievements(progress, ledger),
        "upgrades": _upgrades(progress, ledger),
        "collection": _collection(progress, ledger),
        "locked": [it.id for it in progress.cast if progress.lock(it.id)],
    }


def _kind(content: Content) -> str:
    return content.kind.rpartition(":")[2].replace("_", " ").capitalize()


def _achievements(progress: Progress, ledger: Ledger) -> dict[str, Any]:
    opens: dict[str, list[Content]] = {}
    for content in progress.content.values():
        if isinstance(content.locked_by, str):
            opens.setdefault(content.locked_by, []).append(content)
    found = [it for it in progress.cast if isinstance(it, Achievement)]
    data = {}
    for it in sorted(found, key=lambda it: (ledger.earned(it.id), it.order)):
        done, opened = ledger.earned(it.id), opens.get(it.id, [])
        reached, goal = _step(it, ledger)
        count = f"{int(reached):,} / {goal:,.10g}" if goal > 1 and not done else ""
        if count and it.when[0].figure == "time":
            count = " / ".join("{}:{:02}".format(*divmod(int(n), 60)) for n in (reached, goal))
        facts = [(f"Opens {_kind(each).lower()}", each.name) for each in opened]
        key = progress.lock(it.id)
        progress.entry(
            _ACHIEVEMENTS,
            it.name,
            "Earned" if done else "Locked" if key else count,
            it.description,
            it.icon or next((each.id for each in opened if isinstance(each, Body)), ""),
            section="Earned" if done else "To earn",
            state="done" if done else "open",
            facts=[*facts, ("Gold", f"{it.gold:,}" * bool(it.gold)), *_lock(progress, it)],
            share=reached / goal if count else None,
        )
        data[it.id] = {"earned": done, "share": 1 if done else reached / goal}
    earned = [it for it in found if ledger.earned(it.id)]
    progress.page(_ACHIEVEMENTS, f"{len(earned)} / {len(found)}")
    return data


def _step(achievement: Achievement, ledger: Ledger) -> tuple[float, float]:
    """How far the player has come, and has to, where one figure tells that."""
    steps = []
    for place, it in enumerate(achievement.when, 1):
        if it.goal and it.goal > 0:
            book = "totals" if it.all_runs else "highest"
            reached = ledger.number(book, "steps", achievement.id, str(place))
            steps.append((max(0, min(it.goal, reached)), it.goal))
    return steps[0] if len(achievement.when) == len(steps) == 1 else (0, 1)


def _lock(progress: Progress, content: Content) -> list[tuple[str, str]]:
    return [("Locked by", key.name)] if (key := progress.lock(content.id)) else []


def _price(upgrade: Upgrade, rank: int) -> int:
    """Of the rank after this one."""
    return upgrade.price + upgrade.price_per_rank * rank


def _buy(game: str, upgrade: Upgrade, saved: Table) -> None:
    ledger = Ledger(saved, game)
    paid = ledger.paid_for(upgrade.id)
    if len(paid) < upgrade.max_rank and ledger.gold >= (price := _price(upgrade, len(paid))):
        ledger.put([*paid, price], "bought", game, upgrade.id)


def _refund(game: str, saved: Table) -> None:
    Ledger(saved, game).put({}, "bought", game)


def _upgrades(progress: Progress, ledger: Ledger) -> dict[str, Any]:
    found = [it for it in progress.cast if isinstance(it, Upgrade)]
    gold, data = ledger.gold, {}
    for it in sorted(found, key=lambda it: it.price):
        rank, lock = min(it.max_rank, len(ledger.paid_for(it.id))), _lock(progress, it)
        price, full = _price(it, rank), rank == it.max_rank
        open = not (full or lock) and price <= gold
        facts = [("Rank", f"{rank} / {it.max_rank}"), *lock]
        facts += [("Now" if full else "Next", line) for line in effects(it, rank + (not full))]
        facts += [("Short by", f"{price - gold:,} gold")] * (not (full or lock or open))
        cost = "Locked" if lock else "Full" if full else f"{price:,} gold"
        progress.entry(
            _UPGRADES,
            it.name,
            f"{rank} / {it.max_rank}  ·  {cost}",
            it.description,
            it.id,
            state="done" if full else "open",
            facts=facts,
            share=rank / it.max_rank,
            action="Buy",
            edit=partial(_buy, progress.game, it) if open else None,
        )
        data[it.id] = {"rank": rank, "max_rank": it.max_rank, "price": None if full else price}
    if found or ledger.spent:
        progress.entry(
            _UPGRADES,
            "Refund all",
            f"{ledger.spent:,} gold",
            "Take back all the gold that you have spent in this game. It costs nothing.",
            action="Refund",
            edit=partial(_refund, progress.game) if ledger.table("bought", progress.game) else None,
        )
    progress.page(_UPGRADES, f"{gold:,} gold")
    return data


def _collection(progress: Progress, ledger: Ledger) -> dict[str, bool]:
    """All that appears in the game, what that can become, and whatever else has been met."""
    met = ledger.table("highest", "met", progress.game)
    ids = [it.id for it in progress.cast if not isinstance(it, Mode)]
    for id in ids:
        piece = progress.content.get(id)
        into = stock_key(piece, "evolves", {}).get("into") if piece else None
        ids += [into] if into and into not in ids else []
    listed = (progress.content.get(id) for id in dict.fromkeys((*ids, *met)))
    found = [it for it in listed if isinstance(it, Body) and is_collected(it)]
    places = list(_SECTIONS)
    found.sort(key=lambda it: (places.index(it.kind) if it.kind in places else 99, it.kind))
    for it in found:
        section, kills = _SECTIONS.get(it.kind, "Other"), ledger.number("totals", "kills", it.id)
        if it.id not in met:
            key = progress.lock(it.id)
            text = f"{key.name} opens it. {key.description}" if key else "You have yet to meet it."
            value = "Locked" * bool(key)
            progress.entry(_COLLECTION, "???", value, text, it.id, section=section, state="hidden")
            continue
        facts = [("Health", f"{it.health:,g}")] * (it.role == "fighter")
        facts += [("Ranks", str(it.max_rank))] if isinstance(it, Gear) else []
        facts += [("Defeated", f"{kills:,.0f}")] * (kills > 0 and not isinstance(it, Character))
        progress.entry(
            _COLLECTION, it.name, "", it.description, it.id, section=section, facts=facts
        )
    progress.page(_COLLECTION, f"{len([it for it in found if it.id in met])} / {len(found)}")
    return {it.id: it.id in met for it in found}

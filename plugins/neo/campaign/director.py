"""The campaign: one stage after another, each with its formations, boss, grade and spell."""

import math
from collections.abc import Mapping
from typing import Annotated, Literal

import attrs

from prismcade import (
    STEP,
    VIEW,
    Amount,
    Canvas,
    Group,
    Option,
    Range,
    Steps,
    Summary,
    Task,
    Verb,
    World,
    hookimpl,
)
from prismcade.plugins.kit import draw_lots
from prismcade.plugins.neo.campaign import grades
from prismcade.plugins.neo.campaign.absorbing import ABSORBED
from prismcade.plugins.neo.campaign.chain import LINKS, OVERTIME, set_of
from prismcade.plugins.neo.campaign.flight import Flight
from prismcade.plugins.neo.campaign.grades import GRADES, Report
from prismcade.plugins.neo.campaign.magic import known, learn
from prismcade.plugins.neo.campaign.stage import CampaignStage
from prismcade.plugins.neo.rules.lookup import enemy_shots, foes, rule
from prismcade.plugins.neo.rules.rewards import ELIXIRS, Ultimate
from prismcade.plugins.neo.rules.stages import STAGE, Stage, herald, send_guests
from prismcade.plugins.neo.rules.tally import tally_of

JOURNEY = "neo:journey"
#: Counts in the world's state, for achievements.
CLEARED, TOP_GRADES, FLAWLESS = "neo:stages_cleared", "neo:top_grades", "neo:flawless_stages"
#: About how long a stage takes, for a run that starts with the clock ahead.
_STAGE_SECONDS = 130
_HINT_SECONDS, _REPORT_SECONDS = 7, 5


class Journey:
    """Where a run is in the campaign."""

    def __init__(self, stages: list[CampaignStage], number: int) -> None:
        self.stages, self.number = stages, number
        self.task: Task | None = None
        self.flights: list[tuple[Flight, int]] = []
        """Each with the number of slips that the players had made when it came."""
        self.hint, self.hint_until = "", 0.0
        self.boss_until = 0.0
        self.reports: list[Report] = []


@attrs.frozen(kw_only=True)
class Stages(Verb):
    """For a mode: play the stages of the pool `neo:stages` in order, from any that the player has
    reached. The player's `level` is the stage's number. Each stage starts with no chain.

    A formation that goes with no hit taken and no chain broken leaves one of the pool `drops`.
    """

    grades: Mapping[Literal["S", "A", "B", "C"], Annotated[float, Range(0, 10)]] = attrs.field(
        factory=lambda: {"S": 1, "A": 0.65, "B": 0.35, "C": 0.15}
    )
    """The share of a stage's `par` that each grade takes. Below them all is D."""
    time_bonus: Amount = 200
    """Points for each of a stage's `boss_seconds` that is left."""
    flawless_bonus: Amount = 10_000
    """Points for a stage with no hit taken."""
    elixirs: Annotated[float, Range(0, 20)] = 3
    """The least that the gauge holds as a stage begins, once there is a spell to spend it on."""
    victory: str = "Manatopia is free"
    """What the results say after the last stage."""

    @hookimpl(trylast=True)
    def start(self, world: World) -> None:
        pool = (it for it, _ in world.pool(CampaignStage.pool) if isinstance(it, CampaignStage))
        stages = sorted(pool, key=grades.in_order)
        first = max(int(world.player.level), 1 + int(world.time / _STAGE_SECONDS))
        journey = world.state[JOURNEY] = Journey(stages, max(1, min(first, len(stages))))
        reached = len(stages) if world.cheats else grades.reached(world.saved, stages)
        if first == 1 and reached > 1 and not world.daily:
            cards = [_card(world, it, at, at <= reached) for at, it in enumerate(stages, 1)]
            world.ask("Choose a stage", cards, lambda at: setattr(journey, "number", at + 1))
        for stage in stages[journey.number - 1 :][:1]:
            world.backdrop(stage.backdrop, 0)

    def update(self, world: World, group: Group) -> None:
        if (journey := world.state.get(JOURNEY)) is None:
            return
        journey.task = journey.task or Task(world, self._travel(world, journey))
        for flight, slips in list(journey.flights):
            if not flight.advance():
                journey.flights.remove((flight, slips))
                if flight.last and slips == _slips(world):
                    _reward(world, flight.last.x, flight.last.y)
        journey.task.advance()

    def _travel(self, world: World, journey: Journey) -> Steps:
        for stage in journey.stages[: journey.number - 1]:
            learn(world, stage.spell)
        for number in range(journey.number, len(journey.stages) + 1):
            # Looked up again, since its file may have been reloaded.
            if isinstance(fresh := world.content(journey.stages[number - 1].id), CampaignStage):
                journey.stages[number - 1] = fresh
            journey.number, stage = number, journey.stages[number - 1]
            before = world.score, _hits(world), _absorbed(world)
            _enter(world, journey, stage)
            if known(world) and (ultimate := rule(world, Ultimate)):
                for player in world.party:
                    ultimate.fill(player, max(0, self.elixirs - player[ELIXIRS]))
            yield _formations(world, journey, stage)
            left = yield _boss(world, journey, stage)
            for player in world.party:
                if player not in world.players:
                    world.revive(player)
                player.heal(player.max_health)
                player.protect(_REPORT_SECONDS + 2)
            yield 1.2
            self._grade(world, journey, left, *before)
            yield _REPORT_SECONDS
            _farewell(world, stage)
            yield
        world.win(self.victory)

    def _grade(
        self, world: World, journey: Journey, left: float, score: float, hits: int, absorbed: float
    ) -> None:
        stage, flawless = journey.stages[journey.number - 1], hits == _hits(world)
        quick, unhurt = int(left) * self.time_bonus, flawless * self.flawless_bonus
        world.score += world.emit(
            "neo:level_cleared", number=journey.number, bonus=quick + unhurt
        ).bonus
        score = int(world.score - score)
        needs: dict[str, float] = {it: share * stage.par for it, share in self.grades.items()}
        grade = next((it for it in GRADES[::-1] if score >= needs.get(it, float("inf"))), "D")
        better = [it for it in GRADES[GRADES.index(grade) + 1 :] if it in needs]
        lines = (
            ("Best chain", str(max(set_of(it).stage_best for it in world.party))),
            ("Shots absorbed", f"{_absorbed(world) - absorbed:,.0f}"),
            ("Hits taken", str(_hits(world) - hits)),
            ("Time bonus", f"{quick:,.0f}"),
            ("Flawless bonus", f"{unhurt:,.0f}"),
        )
        goal = f"{better[0]} at {needs[better[0]]:,.0f}" if better else ""
        journey.reports.append(report := Report(stage, grade, score, lines, goal, world.time))
        for key, earned in ((CLEARED, True), (TOP_GRADES, grade == "S"), (FLAWLESS, flawless)):
            world.state[key] = world.state.get(key, 0) + earned
        if not world.cheats:
            grades.keep(world.saved, report)
        world.sound("neo:grade_sound")
        world.emit("neo:graded", id=stage.id, grade=grade, score=score)

    @hookimpl(tryfirst=True)
    def summary(self, world: World, summary: Summary) -> None:
        if (journey := world.state.get(JOURNEY)) is None:
            return
        summary.line("", "Stage reached", f"{journey.number} of {len(journey.stages)}")
        for it in journey.reports:
            portrait = it.stage.portrait or it.stage.boss
            summary.line("Grades", it.stage.name, f"{it.score:,}  ·  {it.grade}", portrait)

    @hookimpl(trylast=True)
    def draw(self, world: World, canvas: Canvas) -> None:
        if (journey := world.state.get(JOURNEY)) is None or world.prompt:
            return
        if (left := journey.hint_until - world.time) > 0 and not canvas.replay:
            hint = journey.hint
            for action in world.mode.actions:
                hint = hint.replace(f"{{{action}}}", canvas.control(action))
            # At the foot, since the formation that it speaks of is just coming in at the top.
            canvas.text(
                hint, VIEW[0] / 2, 663, 20, f"#fff2c0{int(min(1, left) * 255):02x}", "center"
            )
        if journey.boss_until:
            left = journey.boss_until - world.time
            words = f"{left:.0f} s" if left > 0 else "No more points"
            canvas.text(words, VIEW[0] / 2 + 274, 86, 18, "#ffffff" if left > 10 else "#ff7088")
        for report in journey.reports[-1:]:
            if (age := world.time - report.time) < _REPORT_SECONDS:
                grades.draw_report(canvas, report, age)


def _hits(world: World) -> int:
    return int(math.fsum(tally_of(it).hits_taken for it in world.party))


def _absorbed(world: World) -> float:
    return math.fsum(it[ABSORBED] for it in world.party)


def _slips(world: World) -> int:
    return _hits(world) + int(math.fsum(set_of(it).breaks for it in world.party))


def _card(world: World, stage: CampaignStage, number: int, open: bool) -> Option:
    grade, score = grades.best(world.saved, stage)
    return Option(
        stage.name,
        stage.description,
        (grade and stage.portrait) or stage.boss,
        [f"Best {score:,}"] * bool(grade),
        disabled="" if open else f"Clear stage {number - 1}",
        ribbon=f"Grade {grade}" * bool(grade),
        color=grades.COLORS.get(grade, ""),
    )


def _enter(world: World, journey: Journey, stage: CampaignStage) -> None:
    for player in world.party:
        player.level, player[LINKS], set_of(player).stage_best = journey.number, 0, 0
    world.state[STAGE] = Stage(f"Stage {journey.number} · {stage.name}", stage.color)
    world.backdrop(stage.backdrop, 1.5)
    world.music(stage.music, 1.5)
    world.notice(stage.name, "#ffffff", 2)
    world.emit("neo:level_started", number=journey.number, name=stage.name)


def _formations(world: World, journey: Journey, stage: CampaignStage) -> Steps:
    yield 2
    regulars = {id for it in journey.stages for id in it.letters.values()}
    for sent, formation in enumerate(stage.formations, 1):
        journey.flights.append((Flight(world, formation, stage.letters), _slips(world)))
        world.state[STAGE].progress = sent / len(stage.formations)
        if formation.hint:
            journey.hint, journey.hint_until = formation.hint, world.time + _HINT_SECONDS
        if formation.pause:
            send_guests(world, regulars)
            until = world.time + formation.pause
            yield STEP
            while world.time < until and foes(world):
                yield 0.1
    yield
    while foes(world):
        yield 0.2


def _reward(world: World, x: float, y: float) -> None:
    x, y = min(max(x, 70), world.mode.width - 70), min(max(y, 230), world.mode.height - 110)
    for drop in draw_lots(world, world.pool("drops")):
        if world.spawn(drop.id, x, y):
            world.effect("ripple", x, y, 70, "#7dffb0")
            world.effect("text", x, y - 40, color="#7dffb0", text="Perfect")


def _boss(world: World, journey: Journey, stage: CampaignStage) -> Steps:
    """Returns the seconds that were left of its time."""
    if not (content := stage.boss and world.content(stage.boss)):
        return 0
    journey.hint_until = 0
    world.music(stage.boss_music or stage.music, 2)
    world.backdrop(stage.backdrop, 2, 3)
    boss = yield herald(world, content)
    journey.boss_until = world.time + stage.boss_seconds
    while boss and boss.alive:
        world.state[OVERTIME] = world.time > journey.boss_until
        yield 0.1
    left = max(0, journey.boss_until - world.time)
    journey.boss_until, world.state[OVERTIME] = 0, False
    for it in (*enemy_shots(world), *foes(world)):
        it.remove()
    world.backdrop(stage.backdrop, 2, 0.5)
    world.music(stage.music, 3, 0.5)
    return left


def _farewell(world: World, stage: CampaignStage) -> None:
    spell, speaker = learn(world, stage.spell), stage.portrait or stage.boss
    lesson = f"{spell.name}: {spell.description}" if spell else ""
    if text := "\n\n".join(filter(None, (stage.ending.strip(), lesson))):
        title = ((speaker and world.content(speaker)) or stage).name
        option = Option(f"Learn {spell.name}" if spell else "Go on", id=speaker)
        world.ask(title, [option], text=text, style="story")

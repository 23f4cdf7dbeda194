"""The whole check, from reading the pack to judging what the bots saw."""

import tempfile
from collections.abc import Callable, Collection
from pathlib import Path

import attrs
import tomli_w

from prismcade.core.errors import Fault
from prismcade.core.modding.packs.manifest import API, PackError
from prismcade.core.shell.paint.fonts import NO_FONT
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import Body, Font, Level, pictures_of_backdrop
from prismcade.core.tools.check.determinism import play_twice
from prismcade.core.tools.check.findings import Findings, about
from prismcade.core.tools.check.labels import unknown_labels
from prismcade.core.tools.check.loading import Loader, Setup
from prismcade.core.tools.check.sheet import illegible, undrawable
from prismcade.core.tools.check.survey import Survey
from prismcade.core.tools.check.trial import Outcome, Trial
from prismcade.core.tools.scaffold import write_files

#: Milliseconds a tick that leave a frame too little time to draw.
SLOW = 8
_PROVING_GROUND = "levels_on_trial"


@attrs.frozen
class Played:
    """One row of the report."""

    id: str
    mode: str
    stages: tuple[str, ...]
    ticks: int
    ms_per_tick: float
    worst_ms_per_tick: float
    """The mean over the slowest second."""


@attrs.define
class Report:
    id: str = ""
    findings: Findings = attrs.field(factory=Findings)
    played: list[Played] = attrs.field(factory=list)
    pictures: list[tuple[str, bytes]] = attrs.field(factory=list)


@attrs.frozen(kw_only=True)
class Checker:
    mods: Collection[Path] = ()
    plugins: Collection[Path] = ()
    seconds: float
    pictures: bool = False
    progress: Callable[[int, int], object] = lambda done, total: None

    def check(self, path: Path) -> Report:
        try:
            loader = Loader(path, self.mods, self.plugins)
        except PackError as error:
            return Report(error.faults[0].source, Findings(dict.fromkeys(error.faults, "")))
        report = Report(loader.pack.id)
        for setup in loader.validate(report.findings):
            with tempfile.TemporaryDirectory(prefix="prismcade-") as scratch:
                self._play(loader, setup, report, Path(scratch))
        return report

    def _play(self, loader: Loader, setup: Setup, report: Report, scratch: Path) -> None:
        pack, findings, content = loader.pack, report.findings, setup.library.blueprint.content
        survey = Survey(setup.library, pack)
        bodies = [it for it in content.values() if isinstance(it, Body)]
        drawn_by_it = [it for it in bodies if Path(it.sprite).is_relative_to(pack.root)]
        for id, problem in undrawable(drawn_by_it).items():
            findings.error(about(pack, content[id], problem, "sprite"))
        layers = [
            Body(id=it.id, sprite=file)
            for it in content.values()
            for file in pictures_of_backdrop(it)
            if Path(file).is_relative_to(pack.root)
        ]
        for id, problem in undrawable(layers).items():
            key = "layers" if content[id].kind == "backdrop" else "backdrop"
            findings.error(about(pack, content[id], problem, key))
        for font in (it for it in content.values() if isinstance(it, Font)):
            if Path(font.file).is_relative_to(pack.root) and (problem := illegible(font)):
                findings.error(about(pack, font, problem, "file"))
        trials = survey.trials(self.seconds)
        staged = _stage_levels(trials, setup, pack.id, scratch)
        more = (scratch,) if staged != trials else ()
        selection = attrs.evolve(setup.selection, mods=setup.selection.mods + more)
        met: set[str] = set()
        drawn_on: set[tuple[str, str]] = set()
        failed = False
        pairs = play_twice(selection, staged, self.pictures and not setup.when)
        for done, (trial, (plain, drawn)) in enumerate(zip(trials, pairs, strict=True), 1):
            self.progress(done, len(trials))
            _judge(trial, plain, drawn, loader, setup, report)
            met |= plain.met
            drawn_on |= {(trial.mode, pool) for pool in plain.pools}
            failed |= bool(plain.faults)
        # What a fault kept from appearing would only be noise.
        for warning in () if failed or setup.when else survey.absentees(met, drawn_on):
            findings.warn(warning)


def _stage_levels(trials: list[Trial], setup: Setup, id: str, scratch: Path) -> list[Trial]:
    """A game comes to a level late, so each gets a mode that plays it alone, in a scratch pack."""
    modes, staged = {}, []
    for place, trial in enumerate(trials):
        level = setup.library.blueprint.content[trial.subject]
        if isinstance(level, Level) and level.played_in:
            modes[f"level_{place}"] = level.trial(level.id)
            trial = attrs.evolve(trial, mode=f"{_PROVING_GROUND}:level_{place}")
        staged.append(trial)
    manifest = {"id": _PROVING_GROUND, "version": "1", "api": API, "requires": [id]}
    content = tomli_w.dumps({"mode": modes})
    write_files(scratch, {"mod.toml": tomli_w.dumps(manifest), "content/modes.toml": content})
    return staged


def _judge(
    trial: Trial, plain: Outcome, drawn: Outcome, loader: Loader, setup: Setup, report: Report
) -> None:
    pack, findings = loader.pack, report.findings
    subject = setup.library.blueprint.content[trial.subject]
    where = f"{trial.subject} in {trial.mode}" if trial.subject != trial.mode else trial.mode
    for fault, stage in (drawn.faults | plain.faults).items():
        findings.error(loader.explain(fault), ", ".join(filter(None, (where, stage, setup.when))))
    for problem in drawn.undrawn:
        if problem.startswith(NO_FONT):  # That is this machine's lack, and no fault of the pack.
            findings.warn(Fault(pack.id, "", 0, problem))
        elif not any(problem == known.message for known in findings.errors):
            findings.error(Fault(pack.id, "", 0, problem), where)
    pairs = list(zip(plain.hashes, drawn.hashes, strict=False))
    cut = plain.cut_short or drawn.cut_short or plain.faults or drawn.faults
    second = next((at for at, (a, b) in enumerate(pairs[: -1 if cut else None]) if a != b), None)
    if second is not None:
        message = f"Two runs with one seed differ after {second + 1} s, so replays would too."
        findings.error(about(pack, subject, message), where)
    asked = [it for it in dict.fromkeys(plain.unmatched + drawn.unmatched) if it[1] == pack.id]
    for warning in unknown_labels(setup.library, asked):
        findings.warn(warning)
    mean = round(1000 * sum(plain.costs) / max(1, plain.ticks), 2)
    worst = round(1000 * max(plain.costs) / RATE, 2)
    if plain.cut_short:
        message = f"The game all but stops: a tick takes over {worst:.0f} ms."
        findings.error(about(pack, subject, message), where)
    elif worst > SLOW and not setup.when:
        message = f"It is slow: a tick takes up to {worst:.0f} ms of a frame's 17."
        findings.warn(about(pack, subject, message), where)
    if not setup.when:
        stages = tuple(plain.stages)
        report.played.append(
            Played(trial.subject, trial.mode, stages, plain.ticks, mean, max(mean, worst))
        )
        report.pictures += [(f"{where}: {stage}", it) for stage, it in drawn.pictures.items()]

"""The launcher's dealings with sources. Each begins with a press, and nothing else fetches."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from prismcade.core.disk.files import user_home
from prismcade.core.modding.index.format import NAME, Release
from prismcade.core.modding.index.market import Market
from prismcade.core.modding.index.plans import Plan, carry_out, plan_install, plan_update
from prismcade.core.modding.index.publishing import Indexed, index_folder
from prismcade.core.modding.index.resolver import Need
from prismcade.core.modding.index.sources import Sources
from prismcade.core.modding.index.transfer import address_of
from prismcade.core.modding.packs.manager import Outcome
from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade, plainly
from prismcade.core.shell.launcher.dialogs import MessageScene
from prismcade.core.shell.launcher.waiting import Job, WaitingScene

T = TypeVar("T")


class Fetcher:
    def __init__(self, arcade: Arcade) -> None:
        self.arcade, self._app = arcade, arcade.app
        self.sources = Sources(user_home())
        for warning in self.sources.warnings:
            self._app.toast(warning, theme.GOLD)

    def market(self) -> Market:
        return Market(self.sources, self.arcade.overview)

    def add(self, address: str, then: Callable[[], object]) -> None:
        work = partial(self.sources.add, address)
        self._wait("Adding the source", work, lambda _: then(), "It was not added")

    def refresh(self, then: Callable[[], object]) -> None:
        def done(_: object) -> None:
            then()
            self._tell_failures()

        self._wait("Asking your sources", self.sources.refresh, done, "That failed")

    def publish(self, folder: str) -> None:
        """Write the index of a folder of zips."""

        def work(job: Job) -> tuple[Path, Indexed]:
            path = Path(address_of(folder))
            return path / NAME, index_folder(path, job)

        def done(result: tuple[Path, Indexed]) -> None:
            file, indexed = result
            words = [f"Wrote {file}.", *indexed.left_out, *indexed.warnings]
            title = "Some zips were left out" if indexed.left_out else "Index a folder"
            self._app.push(MessageScene(self._app, title, words, harmless=not indexed.left_out))

        self._wait("Index a folder", work, done, "That failed")

    def install(self, release: Release, exactly: bool = False) -> None:
        """This very version, or else the best that fits from the source that offers it."""
        versions = f"=={release.version}" if exactly else "*"
        market, wish = self.market(), Need(release.id, versions, "asked")

        def done(plan: Plan) -> None:
            if not (plan.steps or plan.enable):
                words = "Installed" if exactly else "You have the newest version that fits."
                self._app.toast(words, theme.GOOD)
            elif [it.release for it in plan.steps] in ([], [release]) and (
                release.id not in market.packs or market.origin(release.id) == release.source
            ):
                self._carry_out(plan, market)
            else:
                name = release.manifest.name
                self._ask(f"Install {name}?", "Install", plan, market)

        work = partial(plan_install, market, wish, release.source)
        self._wait("Choosing versions", work, done, "It cannot be installed")

    def update(self, *ids: str) -> None:
        """Fetch the indexes, and offer what they have for these packs, or else for all."""
        overview = self.arcade.overview

        def work(job: Job) -> tuple[Plan, Market]:
            self.sources.refresh(job)
            market = Market(self.sources, overview)
            return plan_update(market, ids, job), market

        def done(result: tuple[Plan, Market]) -> None:
            plan, market = result
            if plan.steps:
                self._ask("Update?", "Update", plan, market)
            elif plan.notes:
                self._app.push(MessageScene(self._app, "Nothing can be updated", plan.notes))
            elif not self.sources.failures:
                self._app.toast("Everything is up to date.", theme.GOOD)
            self._tell_failures()

        self._wait("Asking your sources", work, done, "It cannot be updated")

    def _ask(self, title: str, label: str, plan: Plan, market: Market) -> None:
        go_on = label, partial(self._carry_out, plan, market)
        steps = [str(it) for it in plan.steps]
        if (count := len(steps) - 8) > 1:
            steps[8:] = [f"And {count} more."]
        paragraphs = ["\n".join(steps), *plan.notes]
        self._app.push(MessageScene(self._app, title, paragraphs, go_on, harmless=True))

    def _carry_out(self, plan: Plan, market: Market) -> None:
        mods = self.arcade.mods()

        def work(job: Job) -> Outcome:
            return carry_out(plan, market, mods, job, job.commit)

        def done(outcome: Outcome) -> None:
            self.arcade.change(lambda _: outcome, tell=True)
            for warning in outcome.warnings[:2]:
                self._app.toast(plainly(warning), theme.GOLD)

        self._wait("Installing", work, done, "Nothing was installed")

    def _tell_failures(self) -> None:
        if failures := list(self.sources.failures.values()):
            self._app.push(MessageScene(self._app, "A source cannot be read", failures))

    def _wait(
        self, title: str, work: Callable[[Job], T], done: Callable[[T], object], failure: str
    ) -> None:
        self._app.push(WaitingScene(self.arcade, title, work, done, failure))

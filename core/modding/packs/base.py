"""What packs are loaded on top of: the plugins' content, kinds, verbs and fields."""

from collections.abc import Collection, Mapping

import attrs

from prismcade.core.content.catalog import Catalog, load_catalog
from prismcade.core.content.source import Source
from prismcade.core.modding.packs.discovery import Lineup
from prismcade.core.sim.model.definitions import Content, Verb


@attrs.frozen(kw_only=True)
class Base:
    sources: tuple[Source, ...]
    kinds: Mapping[str, type[Content]]
    verbs: Mapping[str, type[Verb]]
    fields: Collection[str]
    failed: Collection[str] = ()
    """The names of plugins that broke while they registered."""

    @property
    def versions(self) -> dict[str, str]:
        return dict.fromkeys(self.failed, "") | {each.name: each.version for each in self.sources}

    def catalog(self, lineup: Lineup, disabled: Collection[str] = ()) -> Catalog:
        """All content. Its faults and warnings include those of reading and ordering the packs."""
        catalog = load_catalog(
            (*self.sources, *lineup.sources),
            kinds=self.kinds,
            verbs=self.verbs,
            fields=self.fields,
            disabled=disabled,
            failed={*self.failed, *lineup.absent},
        )
        return attrs.evolve(
            catalog,
            faults=[*lineup.faults, *lineup.relabel(catalog.faults)],
            warnings=[*lineup.warnings, *lineup.relabel(catalog.warnings)],
        )

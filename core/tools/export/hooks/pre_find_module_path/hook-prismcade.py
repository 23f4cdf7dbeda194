"""PyInstaller cannot follow an editable install, or a package whose folder has another name."""

from typing import Any

from prismcade.core.tools.export.collect import stand_in


def pre_find_module_path(api: Any) -> None:
    api.search_dirs = [str(stand_in())]

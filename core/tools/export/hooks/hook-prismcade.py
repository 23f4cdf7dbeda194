"""What a build of Prismcade needs, and PyInstaller cannot see by following imports."""

from typing import Any

from PyInstaller.utils.hooks import get_hook_config

from prismcade.core.tools.export import collect

# Its source is read as well as run: for docstrings, digests, and the lines that faults name.
module_collection_mode = "py"


def hook(api: Any) -> None:
    collect.leave_out_system_libraries()
    parts = [collect.package(), collect.libraries()]
    if get_hook_config(api, "prismcade", "installed_plugins") is not False:
        parts.append(collect.installed_plugins())
    for part in parts:
        api.add_datas([(str(file), str(to.parent)) for to, file in part.files.items()])
        api.add_imports(*sorted(part.modules))

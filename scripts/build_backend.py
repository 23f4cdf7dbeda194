"""The build backend: setuptools, with the kernel compiled on the way.

`PRISMCADE_PLATFORM` names the platform tag of a wheel for another machine.
"""

import os
import platform
import re
import shutil
import sysconfig
from pathlib import Path
from typing import Any

import build_kernel
from setuptools import build_meta
from setuptools.build_meta import (
    build_sdist,
    build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)
from setuptools.command.bdist_wheel import bdist_wheel

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

_FOREIGN = os.environ.get("PRISMCADE_PLATFORM")


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    return [build_kernel.ZIGLANG] if _FOREIGN or not build_kernel.has_compiler() else []


get_requires_for_build_editable = get_requires_for_build_wheel


def build_editable(
    wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None
) -> str:
    build_kernel.build()
    return build_meta.build_editable(wheel_directory, config_settings, metadata_directory)


class Wheel(bdist_wheel):
    """A wheel for one platform and any Python 3, since the kernel does not link to Python."""

    def run(self) -> None:
        assert self.bdist_dir
        # setuptools would ship whatever an earlier build left in these.
        for stale in (self.bdist_dir, self.get_finalized_command("build").build_lib):
            shutil.rmtree(stale, ignore_errors=True)
        folder = Path(self.bdist_dir, "prismcade", "core", "sim", "physics").resolve()
        if _FOREIGN:
            build_kernel.build_for(_FOREIGN, folder)
        else:
            build_kernel.build(folder)
        super().run()

    def get_tag(self) -> tuple[str, str, str]:
        here = sysconfig.get_platform()
        if here.startswith("macosx"):
            # A universal Python names both processors, and the kernel is built for one.
            here = f"macosx_11_0_{platform.machine()}"
        return "py3", "none", _FOREIGN or re.sub(r"[-.]", "_", here)

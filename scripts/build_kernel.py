"""Compiles the kernel into the checkout."""

import subprocess
import sys
from pathlib import Path

PHYSICS = Path(__file__).resolve().parents[1] / "core" / "sim" / "physics"
#: A fused multiply and add rounds differently, and only some processors have one.
FLAGS = (
    *("-std=c11", "-O3", "-ffp-contract=off", "-fno-math-errno", "-ffreestanding"),
    *("-fno-stack-protector", "-fvisibility=hidden", "-Wall", "-Wextra", "-Werror"),
    *("-shared", "-fPIC", "-nostdlib", "-Wl,--no-undefined", "-Wl,-Bsymbolic"),
)


def build() -> int:
    sources = sorted(map(str, (PHYSICS / "c").glob("*.c")))
    return subprocess.call(["cc", *FLAGS, *sources, "-o", str(PHYSICS / "prismcade-kernel.so")])


if __name__ == "__main__":
    sys.exit(build())

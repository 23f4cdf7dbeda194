"""The launcher. `prismcade`, `python -m prismcade` and `python cli.py` all start here."""

import importlib.util
import sys
from pathlib import Path


def main() -> None:
    if getattr(sys, "frozen", False):
        from prismcade.core.commands.frozen import run
    else:
        from prismcade.core.commands.app import run

    sys.exit(run(sys.argv[1:]))


def _use_this_checkout() -> None:
    """Make the folder of this file the package `prismcade`, whatever is installed."""
    root = Path(__file__).resolve().parent
    needed = ("attrs", "cattrs", "numpy", "pluggy", "pygame", "typer", "rich", "lupa")
    needed_too = (
        "filelock",
        "packaging",
        "platformdirs",
        "polib",
        "resvg_py",
        "tomli_w",
        "watchfiles",
    )
    if missing := [name for name in needed + needed_too if not importlib.util.find_spec(name)]:
        sys.exit(
            f"Prismcade needs packages that this Python lacks: {', '.join(missing)}.\n"
            f"To set it up and play, run: python {root / 'scripts' / 'run.py'} play"
        )
    spec = importlib.util.spec_from_file_location("prismcade", root / "__init__.py")
    assert spec and spec.loader
    sys.modules["prismcade"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


# A worker process of `sim --runs` imports this file again, under the second name.
if __name__ in ("__main__", "__mp_main__") and not __package__:
    _use_this_checkout()
if __name__ == "__main__":
    main()

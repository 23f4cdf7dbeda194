"""Lets a built program stand in for `python -P SCRIPT`, which is how the decoder is started.

This comes before anything imports Prismcade, so the decoder starts as lean as it does in Python.
"""


def _run_own_script() -> None:
    import sys

    if sys.argv[1:2] != ["-P"] or len(sys.argv) < 3:
        return
    from pathlib import Path

    script = Path(sys.argv[2]).resolve()
    if script.is_relative_to(Path(vars(sys)["_MEIPASS"], "prismcade", "core").resolve()):
        del sys.argv[:2]
        code = compile(script.read_bytes(), script, "exec")
        exec(code, {"__name__": "__main__", "__file__": str(script)})
        sys.exit()


_run_own_script()
del _run_own_script

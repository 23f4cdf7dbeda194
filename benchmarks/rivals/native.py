"""Runs the C and LuaJIT versions."""

import ctypes
import importlib
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.workload import Array, State, UnavailableError

HERE = Path(__file__).parent


class PlainC:
    def __init__(self, state: State) -> None:
        compiler = shutil.which("cc") or shutil.which("gcc") or shutil.which("clang")
        if compiler is None:
            raise UnavailableError("there is no C compiler")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            built = Path(folder, "horde.so")
            flags = ["-O2", "-shared", "-fPIC", "-o", str(built)]
            if subprocess.call([compiler, *flags, str(HERE / "horde.c"), "-lm"]):
                raise UnavailableError("the C compiler failed")
            self._library = ctypes.CDLL(str(built))
        self._library.crowd.restype = ctypes.POINTER(ctypes.c_float)
        self._count, self.hits = len(state.enemies), 0
        sizes = ctypes.c_float(state.side), ctypes.c_float(state.health)
        self._library.start(
            self._count, *sizes, state.tick, state.enemies.tobytes(), state.shots.tobytes()
        )

    def tick(self) -> None:
        self.hits = self._library.tick()

    def places(self) -> Array:
        return np.ctypeslib.as_array(self._library.crowd(), (self._count, 3))[:, :2].copy()


class LuaJit:
    def __init__(self, state: State) -> None:
        try:
            lua = importlib.import_module("lupa.luajit21").LuaRuntime()
        except ImportError:
            raise UnavailableError("this lupa has no LuaJIT") from None
        enemy = lua.eval("function(x, y, h) return {x=x, y=y, health=h, push_x=0, push_y=0} end")
        shot = lua.eval("function(x, y, vx, vy) return {x=x, y=y, vx=vx, vy=vy} end")
        self._enemies = lua.table(*(enemy(*row) for row in state.enemies.tolist()))
        shots = lua.table(*(shot(*row) for row in state.shots.tolist()))
        source = (HERE / "horde.lua").read_text(encoding="utf-8")
        self._tick = lua.execute(source, state.side, state.health, state.tick, self._enemies, shots)
        self.hits = 0

    def tick(self) -> None:
        self.hits = self._tick()

    def places(self) -> Array:
        return np.array([(enemy.x, enemy.y) for enemy in self._enemies.values()], np.float32)

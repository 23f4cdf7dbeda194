"""Sheets whose frames are flat colours, so that a pixel on the screen tells which one shows."""

import io
import json

import pygame
import pytest

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (255, 0, 255), (0, 255, 255)]


class Art:
    colors = COLORS

    @staticmethod
    def png(picture):
        data = io.BytesIO()
        pygame.image.save(picture, data, "sheet.png")
        return data.getvalue()

    def strip(self, count=6, side=8, rows=1):
        columns = count // rows
        picture = pygame.Surface((columns * side, rows * side), pygame.SRCALPHA)
        for n in range(count):
            picture.fill(COLORS[n], (n % columns * side, n // columns * side, side, side))
        return self.png(picture)

    @staticmethod
    def export(*tags, count=6, as_hash=False, durations=(), **meta):
        """The data for `strip`, as Aseprite lays it out. A tag is its name, range and more keys."""
        frames = {
            f"moth {n}.aseprite": {
                "frame": {"x": 8 * n, "y": 0, "w": 8, "h": 8},
                "rotated": False,
                "trimmed": False,
                "spriteSourceSize": {"x": 0, "y": 0, "w": 8, "h": 8},
                "sourceSize": {"w": 8, "h": 8},
                "duration": durations[n] if durations else 100,
            }
            for n in range(count)
        }
        listed = [
            {"name": name, "from": first, "to": last, "direction": "forward", **dict(*more)}
            for name, first, last, *more in tags
        ]
        array = [{"filename": name, **frame} for name, frame in frames.items()]
        meta = {"image": "moth.png", "scale": "1", "frameTags": listed, **meta}
        return {"frames": frames if as_hash else array, "meta": meta}

    @staticmethod
    def write(folder, files):
        for name, data in files.items():
            data = json.dumps(data) if isinstance(data, dict) else data
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return folder


@pytest.fixture(scope="session")
def art():
    return Art()

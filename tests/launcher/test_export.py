"""Exporting from the launcher, and the launcher of an exported game."""

import json
import sys
import time

from prismcade.core import exported
from prismcade.core.shell.launcher import export

#: Stands in for the command: it tells of a step, and then ends as a file says.
CHILD = """
import pathlib, sys, time
print("2/5 Building", file=sys.stderr, flush=True)
while not (go := pathlib.Path(sys.argv[1])).exists():
    time.sleep(0.01)
go.with_name("words").write_text(" ".join(sys.argv[2:]))
sys.exit("No room." if go.with_name("fail").exists() else 0)
"""


def test_a_child_exports_the_chosen_game_and_can_fail_or_be_cancelled(
    launch, monkeypatch, tmp_path
):
    monkeypatch.setattr(export, "COMMAND", [sys.executable, "-c", CHILD, str(tmp_path / "go")])
    visitor = launch()
    visitor.arcade.switch("mint", True)
    visitor.open("Mods")
    visitor.on("Export", "enter")
    visitor.on("Include mods", "enter")
    visitor.on("Export Geo War", "enter")
    assert "Exporting Geo War" in visitor.read()
    child = visitor.scene.process
    visitor.press("escape")
    assert child.wait(60) and visitor.screen == "ExportPage"

    for sign, title in (("go", "Exported"), ("fail", "It was not exported")):
        (tmp_path / sign).touch()
        visitor.on("Export Geo War", "enter")
        while visitor.screen == "ExportScene":
            time.sleep(0.05)
            visitor.wait()
        assert visitor.scene.title == title
        assert ("No room." in visitor.scene.paragraphs) == (sign == "fail")
        visitor.press("enter")
    words = (tmp_path / "words").read_text()
    assert words.startswith("geowar:survival --out=") and words.endswith("mint")


def test_an_exported_game_opens_on_itself_and_cannot_export(launch, monkeypatch, tmp_path):
    record = {"name": "neo", "title": "Neo: The Rainbow Sorcerer", "mode": "neo:endless"}
    (tmp_path / exported.RECORD).write_text(json.dumps(record | {"hidden": ["geowar", "runner"]}))
    monkeypatch.setattr(exported, "FOLDER", tmp_path)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    visitor = launch()
    assert visitor.home.mode.id == "neo:endless" and len(visitor.home.games) == 1
    assert visitor.app.window.native.title == record["title"]
    for link in ("Progress", "Scores", "Mods"):
        visitor.open(link)
        assert not {"Geo War", "Hue Runner", "Export"} & {*visitor.labels}
        visitor.press("escape")
    visitor.arcade.play(visitor.home.mode)
    assert visitor.app.window.native.title == record["title"]

"""A slip in Lua is an error that says what to write."""

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run

SLIPS = {
    "if 1 != 2 then end": "Lua writes ~=",
    "x += 1": "x = x + 1",
    "if x && y then end": "`and` for &&",
    "if x || y then end": "`or` for ||",
    "// note": "begins with --",
    "if x = 1 then end": "compares with ==",
    "wait(2)": "Did you mean self:wait?",
    "ring()": "Did you mean self:ring?",
    "notice('a')": "Did you mean game.notice?",
    "self:ring()": "function(self)",
    "print(game.settings.bouys)": "no setting 'bouys'. Did you mean 'buoys'?",
    "game.spawn('imp', 0, 0):phases(shien, 0.5, print)": "argument 1 of phases must be a function",
    "game.spawn('imp', 0, 0):together(print, shien)": "not nil. Is it misspelt",
}


def test_each_slip_has_its_advice(pack):
    root = pack("", manifest="[settings.buoys]\ndefault = 3")
    blueprint = load_library(Selection(mods=(root,))).blueprint
    for code, advice in SLIPS.items():
        (root / "main.lua").write_text(f"local fine = game.settings.buoys + 1;\n{code}")
        (fault,) = Run(blueprint, Options(mode="geowar")).guard.faults
        assert fault.line == 2 and advice in fault.message, (code, fault)

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell.launcher.games import games_in
from prismcade.core.sim.start import find_mode


def test_order_places_a_mode_in_the_launcher_and_leaves_the_bare_name_alone(tmp_path):
    (tmp_path / "content").mkdir()
    (tmp_path / "mod.toml").write_text('id = "extra"\nversion = "1.0.0"\napi = 1\n')
    (tmp_path / "content" / "modes.toml").write_text(
        '[patch."geowar:blitz"]\norder = 1\n[mode.child]\nextends = "geowar:blitz"'
    )
    blueprint = load_library(Selection(no_mods=True, mods=(tmp_path,))).blueprint
    modes = [it.id for it in games_in(blueprint.content)[0].modes]
    assert modes[:2] == ["geowar:blitz", "geowar:survival"] and modes[-1] == "extra:child"
    assert find_mode(blueprint, "geowar").id == "geowar:survival"

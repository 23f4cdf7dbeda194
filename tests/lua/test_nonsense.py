NONSENSE = {
    "it:ring({ count = -3 })": "'count' of ring must be 0 or more, not -3",
    "it:fan({ count = -3 })": "'count' of fan",
    "it:volley({ count = -3 })": "'count' of volley",
    "it:volley('prismcade:hurt_sound')": "is a sound, which cannot be fired",
    "it:beam({ length = -5 })": "'length' of beam",
    "it:cone({ arc = -5 })": "'arc' of cone",
    "it:blast({ damage = -5 })": "'damage' of blast",
    "it:shockwave({ gaps = -5 })": "'gaps' of shockwave",
    "it:warn(1, 'circle', -5)": "'size' of warn",
    "it:dash({ warn = -1 })": "'warn' of dash",
    "it:teleport(0, 0, -1)": "'warn' of teleport",
    "it:slow(it, -1)": "'factor' of slow",
    "it.hidden = 'no'": "hidden must be true or false, not 'no'",
    "it.speed = true": "speed must be a number, not true",
    "it.area = nil": "area must be a number, not nil",
    "it.lifetime = 'long'": "lifetime must be a number",
    "it.tint = 5": "tint must be a string, not 5",
    "game.score = true": "score must be a number",
    "game.random(0, math.huge)": "two finite numbers",
}


def test_nonsense_is_an_error_that_names_it(play):
    calls = "".join(f"print(pcall(function() {call} end))\n" for call in NONSENSE)
    arena = play(script=f"return function(it)\n{calls}end")
    arena.spawn("demo:imp", dx=200)
    arena.step(seconds=1)
    for told, words in zip(arena.result()["log"], NONSENSE.values(), strict=True):
        assert told.startswith("false") and words in told


def test_a_sound_cannot_be_drawn(play, tmp_path):
    main = "game.on('draw', function(it) it:sprite('prismcade:hurt_sound', 0, 0, 9) end)"
    arena = play(main, faults=True)
    arena.screenshot(tmp_path / "frame.png")
    assert "which has no picture" in arena.faults[0].message

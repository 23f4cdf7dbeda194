"""How plugins' code is run: the guard, hook dispatch, scripts, verbs and timers."""

"""The simulation: loop, entities, collision, timers. No window, files or wall clock."""

-- A weapon's script runs while it is held. Haste shortens its waits, and power reaches its shots.

local RANGE, MOST_ROUSED = 420, 4

return function(self)
  local roused = 0

  -- Gear hears of all its holder's kills, so pick out the bees' own.
  self:on("death", function(event)
    if event.source and event.source.weapon == self then
      roused = math.min(roused + 1, MOST_ROUSED)
    end
  end)

  while true do
    if self:nearest_foe(RANGE) then
      local count = 2 + math.floor(self.extra_shots) + roused
      self:fan("bee", count, math.min(300, 35 * count))
      game.sound("swarm_sound")
      roused = 0
      self:wait(1.5)
    else
      self:wait(0.1)
    end
  end
end

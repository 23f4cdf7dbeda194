-- The verb `homing` does this for thousands at once. A script can choose its target as it likes.
local TURN_PER_TICK = 5

return function(self)
  while true do
    local foe = self:nearest_foe()
    if foe then
      local off = (self:angle_to(foe) - self.angle + 180) % 360 - 180
      self.angle = self.angle + math.max(-TURN_PER_TICK, math.min(TURN_PER_TICK, off))
      self.vx = math.cos(math.rad(self.angle)) * self.speed
      self.vy = math.sin(math.rad(self.angle)) * self.speed
    end
    game.wait()
  end
end

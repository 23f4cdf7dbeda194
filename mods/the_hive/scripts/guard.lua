-- A guard keeps its post on a circle that turns round the Queen. With her gone, it chases you.

local TURN_PER_TICK, DISTANCE = 50 / 60, 62

return function(self)
  local queen, angle = self.owner, self.state.post
  self.steered = true
  while angle and queen and queen.alive do
    -- A guard that is slowed falls behind the others.
    local pace = game.ratio(self, "speed")
    angle = angle + TURN_PER_TICK * pace
    local reach, turn = queen.radius + DISTANCE, math.rad(angle)
    local keenness = math.min(5 * pace, 60)
    self.vx = (queen.x + math.cos(turn) * reach - self.x) * keenness
    self.vy = (queen.y + math.sin(turn) * reach - self.y) * keenness
    self.angle = angle + 90
    game.wait()
  end
  self.steered = false
end

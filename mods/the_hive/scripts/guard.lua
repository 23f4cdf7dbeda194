-- A guard keeps its post on a circle that turns round the Queen. With her gone, it chases you.

local TURN, DISTANCE = 50, 62

return function(self)
  local queen, post = self.owner, self.state.post
  self.steered = true
  while post and queen and queen.alive do
    local angle = post + game.time * TURN
    local reach, turn = queen.radius + DISTANCE, math.rad(angle)
    self.vx = (queen.x + math.cos(turn) * reach - self.x) * 5
    self.vy = (queen.y + math.sin(turn) * reach - self.y) * 5
    self.angle = angle + 90
    game.wait()
  end
  self.steered = false
end

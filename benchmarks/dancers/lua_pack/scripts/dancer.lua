return function(self)
  local player = game.player
  while true do
    local turn = math.rad(self:angle_to(player) + 80)
    self.vx, self.vy = math.cos(turn) * self.speed, math.sin(turn) * self.speed
    game.wait()
  end
end

-- Runs while it is held. The missiles leave sideways, and have to turn.
return function(self)
  while true do
    if self:nearest_foe(500) then
      self:ring("missile", 1 + self.rank, self:aim() + 90)
    end
    self:wait(1.4)
  end
end

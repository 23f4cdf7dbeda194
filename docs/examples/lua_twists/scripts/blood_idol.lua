-- Each new rank brings the curse back.
return function(self)
  local paid = 0
  self:on("death", function(event)
    if event.killer == self.owner and not event.cancelled then
      paid = self.rank
    end
  end)
  while true do
    game.wait(0.5)
    if self.rank > paid then
      game.hurt(self.owner, 1, { steady = true })
    end
  end
end

local HEALTH, SAFE_FOR = 0.5, 3

return function(self)
  self:on("death", function(event)
    local owner = self.owner
    if event.entity == owner and not event.cancelled then
      event:cancel()
      owner.health = owner.max_health * HEALTH
      owner:protect(SAFE_FOR)
      game.effect("flash", owner.x, owner.y, 1, "#ff7a3a")
      game.notice("You rise from the ashes", "#ff7a3a")
      game.sound("phoenix_sound")
      self:remove()
    end
  end)
end

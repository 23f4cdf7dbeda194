local MOST = 150

return function(self)
  self:on("attack", function(event)
    if event.weapon == self and self.owner then
      event.amount = event.amount * (1 + math.min(self.owner["mint:coins"], MOST) / 100)
    end
  end)
end

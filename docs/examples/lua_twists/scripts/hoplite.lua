-- Blocks hits that come from within 60 degrees of straight ahead.
return function(self)
  self:on("attack", function(event)
    if event.target == self and event.source and not event.steady then
      -- A hit from dead ahead travels at 180 degrees to the way that it faces.
      if math.abs((event.direction - self.angle) % 360 - 180) < 60 then
        event:cancel()
      end
    end
  end)
end

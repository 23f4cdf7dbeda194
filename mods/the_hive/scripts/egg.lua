-- An egg shows how long it has left, and then is two wasps.

local SECONDS = 5

return function(self)
  self:on("draw", function(canvas)
    local x, y = canvas:position(self)
    canvas.above:bar(x - 16, y + 22, 32, 5, self.age / SECONDS, "#ffe14a")
  end)

  game.wait(SECONDS)
  game.sound("hatch_sound")
  self:summon("wasp", 2, 0)
  self:remove()
end

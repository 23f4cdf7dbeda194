-- It goes for coins while there are any in sight, and otherwise `chase` sends it at the player.

local purse = require("lib.purse")

local SIGHT, REACH, FULL, BOUNTY, ESCAPE = 450, 24, 5, 2, 7

local function fly(self, angle)
  self.steered, self.angle = true, angle
  self.vx, self.vy = self.speed * math.cos(math.rad(angle)), self.speed * math.sin(math.rad(angle))
end

return function(self)
  local haul = 0
  self:on("death", function(event)
    if event.entity == self and not event.cancelled then
      purse.spill(self.x, self.y, BOUNTY + 2 * haul)
    end
  end)

  while haul < FULL do
    local coin = game.nearest(self.x, self.y, "mint:money")
    if not coin or self:distance_to(coin) > SIGHT then
      self.steered = false
    elseif self:distance_to(coin) > REACH then
      fly(self, self:angle_to(coin))
    else
      haul = haul + math.floor(coin.value)
      coin:remove()
      game.sound("magpie_sound")
    end
    game.wait(0.15)
  end

  self:on("draw", function(canvas)
    local x, y = canvas:position(self)
    canvas.above:sprite("mint:coin", x, y + 18, 18)
  end)
  fly(self, game.player:angle_to(self))
  game.wait(ESCAPE)
  self:remove()
end

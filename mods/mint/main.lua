local purse = require("lib.purse")
local sums = require("lib.sums")

local BOSS_HOARD, POINTS = 25, 10

game.on("death", function(event)
  local dead, killer = event.entity, event.killer
  if event.cancelled or dead.team ~= "enemy" then
    return
  elseif dead:matches("boss") then
    purse.spill(dead.x, dead.y, BOSS_HOARD)
  elseif killer and math.random() * 100 < game.settings.chance * killer["mint:luck"] then
    purse.spill(dead.x, dead.y, 1)
  end
end, { order = "last" })

game.on("pickup", "mint:money", function(event)
  if not event.cancelled then
    game.score = game.score + POINTS * purse.pay(event.collector, event.value)
  end
end, { order = "last" })

-- The purse comes into view with its first coin, so a game with no enemies never shows one.
local paid_at

game.on("paid", function()
  paid_at = game.time
end)

game.on("draw", function(canvas)
  local coins = game.player["mint:coins"]
  if paid_at or coins > 0 then
    local swell = paid_at and math.max(0, 1 - (game.time - paid_at) * 5) or 0
    canvas:sprite("mint:coin", 1249, 74, 22 + 8 * swell)
    canvas:text(sums.digits(coins), 1231, 74, 22, "#ffe28a", "right")
  end
end)

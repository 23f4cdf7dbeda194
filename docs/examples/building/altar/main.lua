local jar = require("souls:lib.jar")
local PRICE = 10

game.on("souls:reaped", function(event)
  if event.victim:matches("geowar:skeleton") then event.amount = event.amount * 3 end
end)

local function bless(times)
  game.player:modify("max_health", { add = 5 * times })
end

local function open()
  local blessing = {
    label = "Blessing",
    id = "geowar:health_potion",
    text = "5 more health, in this run and every later one.",
    price = PRICE .. " souls",
    disabled = jar.lacks(PRICE),
  }
  game.ask("The Altar", { blessing }, function()
    jar.take(PRICE)
    game.saved.blessings = game.saved.blessings + 1
    bless(1)
    open()
  end, { style = "shop" })
end

game.on("start", function()
  game.saved.blessings = game.saved.blessings or 0
  bless(game.saved.blessings)
  while true do
    game.wait(30)
    open()
  end
end)

-- It sells one of each ware, and the next rank of each weapon that the buyer holds.

local purse = require("mint:lib.purse")
local sums = require("mint:lib.sums")

local HONING, REACH, COLOR = 12, 64, "#ffb347"

local function wares(buyer, stock)
  local list, ranks = {}, {}
  for _, entry in ipairs(stock) do
    table.insert(list, { content = entry[1], price = entry[1].value })
  end
  for _, gear in ipairs(buyer.gear) do
    ranks[gear.content.id] = gear.rank
    if gear:matches("weapon") then
      local price = sums.price(HONING, gear.rank - 1)
      table.insert(list, { content = gear.content, price = price, badge = "Rank " .. gear.rank + 1 })
    end
  end
  for _, ware in ipairs(list) do
    ware.whole = (ranks[ware.content.id] or 0) >= ware.content.max_rank
  end
  return list
end

local function trade(buyer, stock, sold)
  local list, options, funds = wares(buyer, stock), {}, buyer["mint:coins"]
  for place, ware in ipairs(list) do
    local content = ware.content
    local gone = sold[content.id] and "Sold out" or ware.whole and "At its highest rank"
    options[place] = {
      id = content.id,
      label = content.name,
      text = content.description,
      badge = not gone and ware.badge or "",
      price = gone and "" or sums.coins(ware.price),
      disabled = gone or sums.short(funds, ware.price),
    }
  end
  local text = "You have " .. sums.coins(funds) .. ". What you keep goes to the vault after the run."
  game.ask("The Pedlar", options, function(place)
    local id = list[place].content.id
    if not sold[id] and purse.spend(buyer, list[place].price, id) then
      sold[id] = true
      buyer:give(id)
      game.sound("till_sound")
    end
    trade(buyer, stock, sold)
  end, { style = "shop", text = text, player = buyer })
end

--- The time that it has left, and from afar an arrow that leads the player to it.
local function draw(self, canvas)
  local share = self.lifetime / self.content.lifetime
  canvas.below:circle(self.x, self.y, REACH, COLOR .. "70", 2)
  canvas.above:bar(self.x - 30, self.y + REACH + 8, 60, 5, share, COLOR)
  local player = game.player
  if player:distance_to(self) > 200 then
    local x, y = canvas:position(player)
    local function point(turn, reach)
      local angle = math.rad(player:angle_to(self) + turn)
      return { x + reach * math.cos(angle), y + reach * math.sin(angle) }
    end
    canvas.above:polygon({ point(0, 96), point(9, 66), point(0, 73), point(-9, 66) }, COLOR)
  end
end

return function(self)
  local stock, sold, inside = game.pool("stall"), {}, {}
  self:on("draw", function(canvas) draw(self, canvas) end)
  while true do
    for _, player in ipairs(game.players) do
      -- It opens again only for someone who has stepped away.
      local near = self:distance_to(player) < (inside[player] and 1.5 * REACH or REACH)
      if near and not inside[player] then
        sold[player], self.state[player] = sold[player] or {}, "served"
        trade(player, stock, sold[player])
      end
      inside[player] = near
    end
    game.wait(0.1)
  end
end

-- Moves coins, and tells other packs of it. It runs in the sandbox of whoever requires it, so every
-- id is written in full.

local purse = {}

--- Give a player coins through the hook `mint:paid`. Returns how many they got.
function purse.pay(player, amount)
  local event = game.emit("mint:paid", { amount = amount, player = player })
  local paid = event.cancelled and 0 or math.max(0, event.amount)
  player["mint:coins"] = player["mint:coins"] + paid
  return paid
end

--- Take `amount` for the content `ware`, and fire `mint:spent`. False if the player has too few.
function purse.spend(player, amount, ware)
  if player["mint:coins"] < amount then
    return false
  end
  player["mint:coins"] = player["mint:coins"] - amount
  game.emit("mint:spent", { amount = amount, player = player, ware = ware or "" })
  return true
end

--- Leave `amount` on the ground round a place, as ingots and coins.
function purse.spill(x, y, amount)
  local ingots = amount // 10
  local pieces = ingots + amount % 10
  for piece = 1, pieces do
    local angle, reach = math.random() * 2 * math.pi, 12 + math.random() * 6 * math.min(pieces, 10)
    local id = piece <= ingots and "mint:ingot" or "mint:coin"
    game.spawn(id, game.free_place(x + reach * math.cos(angle), y + reach * math.sin(angle), 8))
  end
end

return purse

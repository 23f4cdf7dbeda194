-- What lasts between runs: `game.saved.coins`, and `game.saved.ranks` by each heirloom's id.

local sums = require("mint:lib.sums")

local vault = {}

function vault.funds()
  return game.saved.coins or 0
end

function vault.deposit(coins)
  game.saved.coins = math.floor(vault.funds() + coins)
end

--- 0 for an heirloom that is switched off. Its saved rank waits for its return.
function vault.rank(id)
  local heirloom = game.content(id)
  return heirloom and math.min((game.saved.ranks or {})[id] or 0, heirloom.max_rank) or 0
end

local function offers()
  local options, any = {}, false
  for place, entry in ipairs(game.pool("heirlooms")) do
    local heirloom = entry[1]
    local rank = vault.rank(heirloom.id)
    local price, whole = sums.price(heirloom.value, rank), rank == heirloom.max_rank
    options[place] = {
      id = heirloom.id,
      label = heirloom.name,
      text = heirloom.description,
      badge = string.format("%d of %d", rank, heirloom.max_rank),
      price = whole and "" or sums.coins(price),
      disabled = whole and "At its highest rank" or sums.short(vault.funds(), price),
    }
    any = any or not options[place].disabled
  end
  return options, any
end

local function open()
  local options = offers()
  local text = sums.coins(vault.funds()) .. " saved. Heirlooms are yours in every run."
  game.ask("The Vault", options, function(place)
    local id = options[place].id
    local rank = vault.rank(id)
    vault.deposit(-sums.price(game.content(id).value, rank))
    game.saved.ranks = game.saved.ranks or {}
    game.saved.ranks[id] = rank + 1
    game.sound("till_sound")
    open()
  end, { style = "shop", text = text })
end

local function hand_out()
  for _, entry in ipairs(game.pool("heirlooms")) do
    local id = entry[1].id
    for _, player in ipairs(vault.rank(id) > 0 and game.players or {}) do
      player:give(id, vault.rank(id))
    end
  end
end

--- Open the vault if it can sell anything. No time passes in it, so the timer comes after it.
function vault.begin()
  local _, any = offers()
  if any then
    open()
  end
  game.after(0, hand_out)
end

return vault

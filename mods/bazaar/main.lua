local sums = require("mint:lib.sums")
local vault = require("scripts.vault")

local FIRST_STALL, STALL_AWAY, MARGIN = 45, 300, 120

local function inside(place, size)
  return math.min(math.max(place, MARGIN), size - MARGIN)
end

local function pitch_stall()
  local angle = math.random() * 2 * math.pi
  local x = inside(game.player.x + STALL_AWAY * math.cos(angle), game.mode.width)
  local y = inside(game.player.y + STALL_AWAY * math.sin(angle), game.mode.height)
  if game.spawn("stall", game.free_place(x, y, 70)) then
    game.notice("The pedlar has come", "#ffb347")
  end
  game.after(game.settings.every, pitch_stall)
end

-- Those who fall leave `game.players`, and their coins still count.
local party = {}

game.on("start", function()
  party = game.players
  -- Live reload fires `start` again, when the heirlooms have been handed out.
  if game.tick == 0 then
    vault.begin()
  end
  game.after(FIRST_STALL, pitch_stall)
end)

game.on("end", function()
  for _, player in ipairs(party) do
    vault.deposit(player["mint:coins"])
  end
end)

game.on("draw", function(canvas)
  if vault.funds() > 0 then
    canvas:text("Vault " .. sums.digits(vault.funds()), 20, 90, 16, "#c9b27a")
  end
end)

-- The Gilded Scales. What is less than a coin waits for the next payment.
local owed = 0

game.on("mint:paid", function(event)
  if not event.cancelled then
    owed = owed + event.amount * 15 * vault.rank("bazaar:gilded_scales")
    event.amount, owed = event.amount + owed // 100, owed % 100
  end
end)

-- The Skeleton Key.
game.on("offer", function(event)
  if event.reason ~= "chest" or vault.rank("bazaar:skeleton_key") == 0 then
    return
  end
  local dealt = {}
  for _, id in ipairs(event.cards) do
    dealt[id] = true
  end
  for _, gear in ipairs(event.entity.gear) do
    if gear.rank < gear.content.max_rank and not dealt[gear.content.id] then
      table.insert(event.cards, gear.content.id)
      return
    end
  end
end)

-- A bot calls at each stall once, when no enemy is close.
game.on("autoplay", function(bot)
  local player = bot.player
  local stall = not game.prompt and game.nearest(player.x, player.y, "stall")
  if stall and not stall.state[player] and not player:nearest_foe(130) then
    local angle = math.rad(player:angle_to(stall))
    bot.actions.move = { math.cos(angle), math.sin(angle) }
  end
end, { order = "last" })

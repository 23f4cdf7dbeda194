-- Kills in quick succession make a chain, which scores and drops Elixirs. A hit on you breaks it.

local SECONDS, POINTS = 4, 5

local length, ends_at = 0, 0

local function on_death(event)
  local dead = event.entity
  if event.cancelled or dead.team ~= "enemy" then
    return
  end
  length = game.time < ends_at and length + 1 or 1
  ends_at = game.time + SECONDS
  game.score = game.score + POINTS * math.min(length, 20)
  if length % game.settings.chain == 0 then
    game.spawn("neo:elixir", dead.x, dead.y)
  end
end

local function on_attack(event)
  if not event.cancelled and event.target:matches("character") then
    ends_at = 0
  end
end

local function draw(canvas)
  local left = ends_at - game.time
  if left > 0 and length > 1 then
    canvas:text("Chain ×" .. length, 1260, 96, 22, "#e6c8ff", "right")
    canvas:bar(1150, 112, 110, 5, left / SECONDS, "#c77dff")
  end
end

local chain = {}

function chain.begin(mode)
  game.on("death", on_death, { order = "last" })
  game.on("attack", "character", on_attack, { order = "last" })
  mode:on("draw", draw)
end

return chain

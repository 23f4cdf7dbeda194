-- Each side of the view sends enemies of one colour. Now and then the colours move round.

local TURN_EVERY, BOSS_TURNS_EVERY = 30, 6
local WIDTH, HEIGHT, THICKNESS = 1280, 720, 5

-- Right, bottom, left and top, as angles go: a strip along the edge, and a place for its symbol.
local SIDES = {
  { strip = { WIDTH - THICKNESS, 110, THICKNESS, HEIGHT - 220 }, x = WIDTH - 26, y = HEIGHT / 2 },
  { strip = { 200, HEIGHT - THICKNESS, WIDTH - 400, THICKNESS }, x = 420, y = HEIGHT - 26 },
  { strip = { 0, 110, THICKNESS, HEIGHT - 220 }, x = 26, y = HEIGHT / 2 },
  { strip = { 200, 0, WIDTH - 400, THICKNESS }, x = 420, y = 40 },
}

local hues, turns = {}, 0

local function hue_of(side)
  return hues[(side + turns) % #hues + 1]
end

-- A boss would be too easy in one colour.
local function keep_changing(boss)
  for step = 1, math.huge do
    game.wait(BOSS_TURNS_EVERY)
    local hue = hue_of(step)
    boss["neo:hue"] = hue.degrees
    game.effect("ripple", boss.x, boss.y, boss.radius * 3, hue.color)
  end
end

local function paint(event)
  local enemy = event.entity
  if enemy.owner and enemy.owner["neo:hue"] >= 0 then
    enemy["neo:hue"] = enemy.owner["neo:hue"]
  elseif enemy.generation == 0 then
    -- Scaled so that the corners of the view, not its diagonals, part the sides.
    local dx, dy = (enemy.x - game.player.x) / WIDTH, (enemy.y - game.player.y) / HEIGHT
    local side = math.floor(math.deg(math.atan(dy, dx)) / 90 + 0.5) % 4 + 1
    enemy["neo:hue"] = hue_of(side).degrees
  end
  if enemy:matches("boss") then
    game.run(enemy, keep_changing)
  end
end

local function draw(canvas)
  for side, place in ipairs(SIDES) do
    local hue, x, y, width, height = hue_of(side), table.unpack(place.strip)
    canvas:rect(x, y, width, height, hue.color)
    if canvas.symbols then
      canvas:sprite(hue.id, place.x, place.y, 24)
    end
  end
end

local fronts = {}

function fronts.begin(mode)
  for _, id in ipairs({ "neo:red", "neo:yellow", "neo:cyan", "neo:purple" }) do
    hues[#hues + 1] = game.content(id) -- nil if the player has switched it off
  end
  if #hues == 0 then
    return
  end
  game.on("spawn", "enemy", "boss", paint)
  mode:on("draw", draw)
  game.run(mode, function()
    while true do
      game.wait(TURN_EVERY)
      turns = turns + 1
      game.notice("The colours turn", "#c77dff", 1.5)
    end
  end)
end

return fronts

-- The stage: four braziers, and then the Abbot. Sparks on the floor lead to the nearest cold one.

local FIRE, LOOK_EVERY = "#ff9a3c", 0.2
local SPARKS, SPARK_GAP, SPARK_SPEED = 6, 34, 40

-- From the nearest.
local function cold_braziers()
  return game.within(game.player.x, game.player.y, game.mode.width * 2, "brazier")
end

local function draw_way(canvas, goal)
  local x, y = canvas:position(game.player)
  local ahead, drawn = SPARK_GAP + game.time * SPARK_SPEED % SPARK_GAP, 0
  for _, corner in ipairs(game.find_path(x, y, goal.x, goal.y, 24)) do
    local dx, dy = corner[1] - x, corner[2] - y
    local length = math.sqrt(dx * dx + dy * dy)
    while ahead < length and drawn < SPARKS do
      local color = ("%s%02x"):format(FIRE, 200 - drawn * 30)
      canvas.below:circle(x + dx * ahead / length, y + dy * ahead / length, 3.5, color)
      ahead, drawn = ahead + SPARK_GAP, drawn + 1
    end
    x, y, ahead = corner[1], corner[2], ahead - length
  end
end

local function wake_the_abbot()
  local altar = game.places("altar")[1] or { game.player.x, game.player.y }
  game.notice("The Abbot wakes", "#b06aff")
  game.sound("knell_sound")
  game.effect("shake", { size = 0.6 })
  game.music("requiem", 2)
  game.camera({ x = altar[1], y = altar[2], zoom = 1.5, seconds = 1 })
  for _, enemy in ipairs(game.find("", "enemy")) do -- Nothing may strike while the view is away.
    game.effect("burst", enemy.x, enemy.y, enemy.radius, "#b06aff")
    enemy:remove()
  end
  game.wait(1)
  local abbot = game.spawn("abbot", altar[1], altar[2])
  game.wait(1)
  game.camera({ seconds = 0.7 })
  return abbot
end

return function(self)
  local cold = cold_braziers()
  local all = #cold
  self:on("draw", function(canvas)
    if cold[1] then
      canvas:text(("Braziers lit: %d of %d"):format(all - #cold, all), canvas.width / 2, 64, 16, FIRE, "center")
      if cold[1]:distance_to(game.player) > cold[1].tuning.reach then
        draw_way(canvas, cold[1])
      end
    end
  end)

  game.notice("Light the braziers", FIRE)
  while cold[1] do
    game.wait(LOOK_EVERY)
    cold = cold_braziers()
  end

  local abbot = wake_the_abbot()
  while abbot and abbot.alive do
    game.wait(LOOK_EVERY)
  end
  game.score = game.score + self.tuning.score
  game.wait(1.5)
  game.win("The Abbot is laid to rest")
end

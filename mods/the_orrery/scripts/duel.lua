-- The duel's rules: creeping, grazing, the score and the victory.

local STARS, HINT_SECONDS = 90, 6

local function creep(self, player)
  local slowly, state = game.input_of(player):held("creep"), player.state
  if slowly and not state.creeping then
    state.creeping = player:modify("speed", { multiply = self.tuning.creep_speed })
  elseif state.creeping and not slowly then
    state.creeping:remove()
    state.creeping = nil
  end
end

-- Each shot pays once for a near miss.
local function graze(self, player)
  for _, shot in ipairs(game.within(player.x, player.y, self.tuning.graze_distance, "light")) do
    if not (shot.state.grazed or player.safe) then
      shot.state.grazed = true
      game.score = game.score + self.tuning.graze_score
      game.sound("graze_sound")
      game.effect("burst", player.x, player.y, 10, "#c8fbff")
    end
  end
end

local function draw(self, canvas, stars)
  for _, star in ipairs(stars) do
    canvas.below:circle(star.x, star.y, star.size, "#3a3f70")
  end
  for _, player in ipairs(game.players) do
    local x, y = canvas:position(player)
    if player.state.creeping then
      canvas.above:circle(x, y, self.tuning.graze_distance, "#5df2ff70", 1)
    end
  end
  if self.age < HINT_SECONDS then
    local hint = "Move with %s, slowly with %s. Only your white light can be hit. Stay close to fire."
    hint = hint:format(canvas:control("move"), canvas:control("creep"))
    canvas:text(hint, 640, 690, 20, "#c8d4ff", "center")
  end
end

return function(self)
  local stars = {}
  for place = 1, STARS do
    stars[place] = { x = game.random(0, 1280), y = game.random(0, 720), size = game.random(0.8, 1.6) }
  end
  self:on("draw", function(canvas)
    draw(self, canvas, stars)
  end)

  for seat, player in ipairs(game.players) do
    player.x, player.y = 640 + 60 * (seat - (#game.players + 1) / 2), 600
  end
  local orrery, phase = game.spawn("grand_orrery", 640, 290), 1
  while orrery and orrery.alive do
    for _, player in ipairs(game.players) do
      creep(self, player)
      graze(self, player)
    end
    if orrery.phase > phase then
      phase, game.score = orrery.phase, game.score + self.tuning.phase_score
    end
    game.wait()
  end

  if orrery then
    game.effect("burst", orrery.x, orrery.y, 320, "#ffc24a")
    game.effect("ripple", orrery.x, orrery.y, 800, "#fff0c0")
    game.effect("shake", { size = 0.8 })
    game.sound("prismcade:explosion_sound")
  end
  game.score = game.score + self.tuning.phase_score
  for _, player in ipairs(game.players) do
    game.score = game.score + self.tuning.life_score * player["prismcade:lives"]
  end
  game.wait(1.5)
  game.win("The Orrery has run down")
end

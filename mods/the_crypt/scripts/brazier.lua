-- It warms while a player stands in its ring, and the graves of its tomb open meanwhile.

local STEP, TOMB, FIRE = 0.1, 400, "#ff9a3c"

local function tended(self)
  for _, player in ipairs(game.players) do
    if self:distance_to(player) < self.tuning.reach then
      return true
    end
  end
  return false
end

local function open_graves(self)
  for _, grave in ipairs(game.places("grave")) do
    local x, y = grave[1], grave[2]
    if math.abs(x - self.x) < TOMB and math.abs(y - self.y) < TOMB then
      game.effect("burst", x, y, 30, "#b8e89a")
      game.spawn("mummy", x, y)
    end
  end
end

return function(self)
  local tuning, warmth, next_rise = self.tuning, 0, 0
  self:on("draw", function(canvas)
    local x, y, share = self.x, self.y, warmth / tuning.seconds
    canvas.below:circle(x, y, tuning.reach * share, FIRE .. "20")
    canvas.below:circle(x, y, tuning.reach, FIRE .. "90", 2)
    canvas.below:bar(x - 30, y + 42, 60, 6, share, FIRE)
  end)

  while warmth < tuning.seconds do
    game.wait(STEP)
    if tended(self) then
      warmth = warmth + STEP
      if warmth >= next_rise then
        next_rise = warmth + tuning.rise_every
        open_graves(self)
      end
    end
  end

  game.spawn("fire", self.x, self.y).animation = "lit"
  game.score = game.score + tuning.score
  game.sound("kindle_sound")
  game.effect("ripple", self.x, self.y, 400, FIRE)
  game.spawn("geowar:treasure_chest", self.x, self.y + 70)
  self:remove()
end

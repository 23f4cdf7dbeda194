-- The Orrery fights in four movements. How each shot flies is in content/shots.toml.

local sky = require("scripts.sky")

-- A movement opens on an empty sky, so that its pattern can be read from the start.
-- This gives the angle at which the pattern lies.
local function begin(self, title, color)
  if self.state.title ~= title then
    if self.state.title then
      sky.clear(self)
      game.notice(title, color, self.tuning.phase_pause)
      game.effect("ripple", self.x, self.y, 500, color)
      game.sound("chime_sound")
    end
    self.state.title = title
    self:wait(self.tuning.phase_pause)
  end
  while not self:nearest_foe(self.tuning.reach) do
    self:wait(0.2)
  end
  self:warn(self.tuning.warning, { size = self.radius + self.tuning.warning_margin })
  return game.random(0, 360)
end

local function volley(self, shot, count, angle, pause)
  self:ring(shot, count, angle)
  game.sound("escapement_sound")
  self:stand(pause)
end

-- Each ring lies in the gaps of the last.
local function stagger(self, shot, volleys, count, angle, pause)
  for turn = 1, volleys do
    volley(self, shot, count, angle + turn * 180 / math.max(1, count), pause)
  end
end

local function send_comets(self)
  if self.tuning.comets > 0 then
    self:fan("comet", self.tuning.comets, 110)
    game.sound("comet_sound")
  end
end

local function sunflower(self)
  local angle, tuning = begin(self, "The Sun", "#ffc24a"), self.tuning
  for turn = 1, tuning.sun_volleys do
    local shot, way = "sunbeam", 1
    if turn % 2 == 0 then
      shot, way = "duskbeam", -1
    end
    volley(self, shot, tuning.sun_beams, angle + way * turn * tuning.sun_turn, tuning.sun_every)
  end
  self:wait(tuning.rest)
end

local function planets(self)
  local angle, tuning = begin(self, "The Planets", "#c79bff"), self.tuning
  stagger(self, "planet", tuning.planet_volleys, tuning.planets, angle, tuning.planet_every)
  send_comets(self)
  self:wait(tuning.rest)
end

local function epicycles(self)
  local angle, tuning = begin(self, "The Epicycles", "#ff7af0"), self.tuning
  stagger(self, "epicycle", tuning.epicycle_volleys, tuning.epicycles, angle, tuning.epicycle_every)
  send_comets(self)
  self:wait(tuning.rest)
end

local function supernova(self)
  local angle, tuning = begin(self, "Supernova", "#ff9a3c"), self.tuning
  for _ = 1, tuning.flower_volleys do
    volley(self, "petal", tuning.petals, angle, tuning.flower_every)
  end
  self:stand(tuning.rest)
  self:ring("nova", tuning.novas)
  self:stand(tuning.rest)
  self:wait(tuning.rest)
end

return function(self)
  self:on("death", function(event)
    if event.entity == self then
      sky.clear(self)
    end
  end)

  local tuning = self.tuning
  self:phases(
    sunflower, tuning.phase_2_at,
    planets, tuning.phase_3_at,
    epicycles, tuning.phase_4_at,
    supernova
  )
end

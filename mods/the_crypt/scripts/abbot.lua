-- Pillars stop his shots. He walks round them, and calls up mummies to drive you from cover.

local function close_in(self)
  local foe = self:nearest_foe()
  if foe and self:distance_to(foe) > self.tuning.lost_at then
    -- To the last corner of the way there, which is in sight of them.
    local way = game.find_path(self.x, self.y, foe.x, foe.y, self.radius)
    local corner = way[#way - 1] or { (self.x + foe.x) / 2, (self.y + foe.y) / 2 }
    self:teleport(corner[1], corner[2], self.tuning.warning)
  end
end

local function sermon(self)
  local tuning = self.tuning
  self:wait(tuning.rest)
  close_in(self)
  if self:nearest_foe(tuning.lost_at, true) then
    local angle = self:warn(tuning.warning, "cone", 300, tuning.fan_spread)
    self:fan("soul", tuning.fan_shots, tuning.fan_spread, angle)
  elseif game.count("mummy") < tuning.mummies * 5 then
    game.wind_up(self, tuning.warning)
    self:stand(tuning.warning)
    self:summon("mummy", tuning.mummies)
  end
end

local function last_rites(self)
  local tuning = self.tuning
  sermon(self)
  self:wait(tuning.rest)
  self:ring("soul", tuning.ring_shots, self:warn(tuning.warning))
end

return function(self)
  self:phases(sermon, self.tuning.phase_2_at, last_rites)
end

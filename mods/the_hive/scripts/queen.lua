-- The Hive Queen keeps court behind her guards, and lays eggs. Hurt, she fights for herself.

local function call_guards(self, count)
  game.sound("buzz_sound")
  self:stand(self.tuning.guard_call_seconds)
  self.state.guards = self:summon("guard", count)
  for place, guard in ipairs(self.state.guards) do
    guard.state.post = 360 * place / count
  end
end

local function living_guards(self)
  local living = {}
  for _, guard in ipairs(self.state.guards or {}) do
    if guard.alive then
      living[#living + 1] = guard
    end
  end
  return living
end

local function lay_eggs(self, count)
  self:stand(self.tuning.egg_laying_seconds)
  self:summon("egg", count, self.tuning.egg_distance)
end

-- The pool lands where you stood when it was announced.
local function spit_honey(self)
  local foe = self:nearest_foe() or game.player
  local x, y = foe.x, foe.y
  self:warn(self.tuning.honey_warning, { x = x, y = y, size = game.content("honey").radius })
  game.spawn("honey", x, y, self)
end

-- Arms that turn slowly, with room to walk between them.
local function spin_stingers(self, turn)
  local tuning = self.tuning
  local gap = self:warn(tuning.stinger_warning) + 180 / math.max(1, tuning.stinger_arms)
  for volley = 0, tuning.stinger_volleys - 1 do
    self:ring("stinger", tuning.stinger_arms, gap + volley * turn)
    self:stand(tuning.stinger_volley_every)
  end
end

local function hold_court(self)
  local tuning = self.tuning
  if #living_guards(self) == 0 then
    call_guards(self, tuning.guards)
  end
  self:wait(tuning.rest_before_honey)
  spit_honey(self)
  self:wait(tuning.rest_before_eggs)
  lay_eggs(self, tuning.eggs)
  self:wait(tuning.rest_before_stingers)
  spin_stingers(self, tuning.stinger_turn)
end

local function fury(self)
  local tuning = self.tuning
  if not self.state.furious then
    self.state.furious = true
    self:modify("speed", { multiply = tuning.fury_haste })
    game.notice("The Hive Queen is furious", "#ffc83a")
    lay_eggs(self, tuning.fury_eggs)
  end
  spit_honey(self)
  self:dash(tuning.dash_distance, tuning.dash_speed, { warn = tuning.dash_warning })
  spin_stingers(self, tuning.stinger_fury_turn)
  self:wait(tuning.rest_before_eggs)
  lay_eggs(self, tuning.eggs)
  self:wait(tuning.fury_rest)
end

return function(self)
  self:on("attack", function(event)
    if event.target == self then
      local shield = self.tuning.guard_shield * #living_guards(self)
      event.amount = event.amount * math.max(0, 1 - shield)
    end
  end)

  -- A thread of light from each guard shows why she is so hard to hurt.
  self:on("draw", function(canvas)
    local x, y = canvas:position(self)
    for _, guard in ipairs(living_guards(self)) do
      local guard_x, guard_y = canvas:position(guard)
      canvas.below:line(x, y, guard_x, guard_y, "#7fe6ffb0", 3)
    end
  end)

  self:phases(hold_court, self.tuning.phase_2_at, fury)
end

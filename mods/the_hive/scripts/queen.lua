-- The Hive Queen keeps court behind her guards, and lays eggs. Hurt, she fights for herself.

local SHIELD_PER_GUARD = 0.2

local function call_guards(self, count)
  game.sound("buzz_sound")
  self:stand(0.8)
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
  self:stand(0.6)
  self:summon("egg", count, 90)
end

-- The pool lands where you stood when it was announced.
local function spit_honey(self)
  local foe = self:nearest_foe() or game.player
  local x, y = foe.x, foe.y
  self:warn(1.3, { x = x, y = y, size = game.content("honey").radius })
  game.spawn("honey", x, y, self)
end

-- Six arms that turn slowly, with room to walk between them.
local function spin_stingers(self, turn)
  local angle = self:warn(1.1)
  for volley = 0, 7 do
    self:ring("stinger", 6, angle + 30 + volley * turn)
    self:stand(0.22)
  end
end

local function hold_court(self)
  if #living_guards(self) == 0 then
    call_guards(self, 3)
  end
  self:wait(2)
  spit_honey(self)
  self:wait(1.5)
  lay_eggs(self, 2)
  self:wait(2)
  spin_stingers(self, 3)
end

local function fury(self)
  if not self.state.furious then
    self.state.furious = true
    self:modify("speed", { multiply = 1.25 })
    game.notice("The Hive Queen is furious", "#ffc83a")
    lay_eggs(self, 5)
  end
  spit_honey(self)
  self:dash(340, 520, { warn = 1.4 })
  spin_stingers(self, -4)
  self:wait(1.5)
  lay_eggs(self, 2)
  self:wait(1)
end

return function(self)
  self:on("attack", function(event)
    if event.target == self then
      event.amount = event.amount * (1 - SHIELD_PER_GUARD * #living_guards(self))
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

  self:phases(hold_court, 0.45, fury)
end

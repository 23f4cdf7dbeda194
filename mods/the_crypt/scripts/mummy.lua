-- It runs while it can see its prey.

local LOOK_EVERY = 0.4

return function(self)
  local haste
  while true do
    local prey = self:nearest_foe(self.tuning.sight, true)
    if prey and not haste then
      haste = self:modify("speed", { multiply = self.tuning.haste })
    elseif haste and not prey then
      haste:remove()
      haste = nil
    end
    self:wait(LOOK_EVERY)
  end
end

local function hail(self)
  while true do
    self:fan("hailstone", 3, { spread = 70 })
    self:wait(1)
  end
end

local function lightning(self)
  for _ = 1, game.settings.bolts do
    self:blast(55, game.player.x, game.player.y, { warn = 1.2 })
  end
end

local function gathering(self)
  self:wait(2)
  self:warn()
  self:ring("hailstone", 12)
end

local function breaking(self)
  self:during(lightning, hail)
  self:dash({ distance = 300, warn = 1.3 })
  self:wait(1.5)
end

return function(self)
  self:on("attack", function(event)
    if event.target == self and self.steered then
      event.amount = event.amount * 2
    end
  end)
  self:phases(gathering, 0.5, breaking)
end

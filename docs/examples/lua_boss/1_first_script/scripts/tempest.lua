return function(self)
  while true do
    self:wait(2)
    self:warn()
    self:ring("bullet", 12)
  end
end

return function(self)
  while true do
    self:wait(self.tuning.hail_every)
    if self.phase == 2 then
      self:ring("geowar:frost_shard", 6, { speed = 120 })
    end
  end
end

local sky = {}

-- Takes away all that an Orrery has fired. A few of the shots leave sparks.
function sky.clear(orrery)
  for place, shot in ipairs(game.find("light")) do
    if shot.owner == orrery then
      if place % 8 == 0 then
        game.effect("burst", shot.x, shot.y, 16, shot.content.color)
      end
      shot:remove()
    end
  end
end

return sky

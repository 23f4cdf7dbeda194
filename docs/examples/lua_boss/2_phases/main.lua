local weathered = 0

game.on("death", "tempest", function()
  weathered = weathered + 1
  game.notice("The storm has passed")
  game.player:heal(game.player.max_health)
end)

game.on("draw", function(canvas)
  if weathered > 0 then
    canvas:text("Storms weathered: " .. weathered, 20, 96, 18, "#8fd0ff")
  end
end)

game.on("death", "enemy", function(death)
  if death.cancelled then return end
  local event = game.emit("reaped", { victim = death.entity })
  if not event.cancelled then
    game.player["souls:held"] = game.player["souls:held"] + event.amount
  end
end, { order = "last" })

game.on("draw", function(canvas)
  canvas:text(string.format("Souls: %.0f", game.player["souls:held"]), 20, 120)
end)

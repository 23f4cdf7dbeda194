local jar = {}

function jar.lacks(amount)
  return game.player["souls:held"] < amount and "Too few souls"
end

function jar.take(amount)
  game.player["souls:held"] = game.player["souls:held"] - amount
end

return jar

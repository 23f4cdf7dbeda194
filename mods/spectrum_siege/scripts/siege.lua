-- A mode's script is its rules. `self` is the mode, which hears of everything in the run.

local chain = require("scripts.chain")
local fronts = require("scripts.fronts")

return function(self)
  fronts.begin(self)
  chain.begin(self)

  self:on("autoplay", function(bot)
    bot.actions.ultimate = #game.within(bot.player.x, bot.player.y, 200, { team = "enemy" }) > 3
  end)

  game.ask("Spectrum Siege", { "Begin" }, {
    style = "story",
    text = "Each side of the field sends one colour, and your weapons hurt only your own. Turn the "
      .. "wheel to match whoever is nearest.\n\nChains of kills drop Elixirs. With seven, become "
      .. "the Rainbow God and hurt them all.",
  })
end

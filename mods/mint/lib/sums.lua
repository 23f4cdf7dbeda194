-- Arithmetic and wording for prices. Other packs load it with require("mint:lib.sums").

local sums = {}

--- The price of the next rank for someone who has `owned`: each costs half as much again.
function sums.price(base, owned)
  return math.floor(base * math.pow(1.5, owned) + 0.5)
end

--- Such as "1,250".
function sums.digits(amount)
  local text, found = string.format("%d", math.floor(amount)), 1
  while found > 0 do
    text, found = text:gsub("^(-?%d+)(%d%d%d)", "%1,%2")
  end
  return text
end

--- Such as "1 coin" or "1,250 coins".
function sums.coins(amount)
  return sums.digits(amount) .. (math.floor(amount) == 1 and " coin" or " coins")
end

--- Why `funds` cannot pay `price`, for an option's `disabled`; false if they can.
function sums.short(funds, price)
  return funds < price and sums.coins(math.ceil(price - funds)) .. " short"
end

return sums

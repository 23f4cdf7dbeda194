-- The `math` library, with random numbers that follow from the run's seed.
local use = ...
local budget, check, host = use("budget"), use("check"), use("host")
local integer, ult = check.integer, math.ult

local library = { atan2 = math.atan }
for name, value in pairs(math) do
  library[name] = value
end

function library.pow(base, exponent)
  return base ^ exponent
end

for index, side in ipairs(budget.sides) do
  side.random = host.seed + index
end

--- SplitMix64.
local function draw()
  local side = budget.side
  local bits = side.random + 0x9e3779b97f4a7c15
  side.random = bits
  bits = (bits ~ bits >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return bits ~ bits >> 31
end

function library.random(...)
  local count, low, high = select("#", ...), ...
  if count == 0 then
    return (draw() >> 11) * 0x1p-53
  elseif count == 1 then
    low, high = 1, integer(low, 1, "random")
    if high == 0 then
      return draw()
    end
  elseif count == 2 then
    low, high = integer(low, 1, "random"), integer(high, 2, "random")
  else
    check.fail("wrong number of arguments")
  end
  if low > high then
    check.bad(count, "random", "interval is empty")
  end
  local span, mask = high - low, high - low
  for power = 0, 5 do
    mask = mask | mask >> (1 << power)
  end
  local offset
  repeat
    offset = draw() & mask
  until not ult(span, offset)
  return low + offset
end

function library.randomseed(seed)
  if seed ~= nil then
    check.type(tonumber(seed), "number", 1, "randomseed")
    seed = math.tointeger(seed) or string.unpack("i8", string.pack("d", seed))
  end
  budget.side.random = seed or host.seed
end

return library

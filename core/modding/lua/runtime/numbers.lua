-- The `math` library: the same bits on every machine, and random numbers from the run's seed.
local use = ...
local budget, check, host, priced = use("budget"), use("check"), use("host"), use("priced")
local integer, number, type, ult = check.integer, check.number, type, math.ult

local KERNEL_CALL, SINE <const> = 16, 14 -- instructions

local library = {}
for name in string.gmatch("huge maxinteger mininteger pi type", "%a+") do
  library[name] = math[name]
end
for name in string.gmatch("abs ceil floor modf sqrt", "%a+") do
  library[name] = priced.unary(name, math[name])
end
library.tointeger = priced.numerals("tointeger", math.tointeger, "a")
for name in string.gmatch("fmod ult", "%a+") do
  library[name] = priced.numerals(name, math[name], "a b")
end
library.max, library.min = priced.any("max", math.max), priced.any("min", math.min)

for name, factor in pairs({ deg = 180 / math.pi, rad = math.pi / 180 }) do
  library[name] = function(x)
    return (type(x) == "number" and x or number(x, 1, name)) * factor
  end
end

local function from_kernel(name)
  local fn = host[name]
  return function(x, y)
    budget.spent = budget.spent + KERNEL_CALL
    if y then
      return fn(x, y)
    end
    return fn(x)
  end
end
local atan2, log, pow = from_kernel("atan2"), from_kernel("log"), from_kernel("pow")

for name in string.gmatch("acos asin exp", "%a+") do
  local fn = from_kernel(name)
  library[name] = function(x)
    return fn(number(x, 1, name))
  end
end

--- `sine` of the kernel's exact.c, step for step: a call out of Lua takes much longer. It runs on a
--- thread of its own, since counting its instructions would take longer than they do. Scripts
--- mostly want both of an angle's sine and cosine, so it leaves the two in `budget.side`.
local turn_to = coroutine.wrap(function(angle)
  local yield = coroutine.yield
  while true do
    while type(angle) ~= "number" or not (angle < 0x1p50 and angle > -0x1p50) do
      angle = yield()
    end
    local k = (angle * (2 / 0x1.921fb54442d18p1) + 0.5) // 1
    local x = angle - k * 0x1.921fb4p0 - k * 0x1.4442dp-24 - k * 0x1.846988p-48
      - k * 0x1.8cc51701b839ap-72
    local quarter, s, side = k & 3, x * x, budget.side
    k = ((s * (1 / 20922789888000) - 1 / 87178291200) * s + 1 / 479001600) * s - 1 / 3628800
    local cos = ((((k * s + 1 / 40320) * s - 1 / 720) * s + 1 / 24) * s - 1 / 2) * s + 1
    k = ((s * (1 / 355687428096000) - 1 / 1307674368000) * s + 1 / 6227020800) * s
    k = ((k - 1 / 39916800) * s + 1 / 362880) * s - 1 / 5040
    local sin = x + x * (((k * s + 1 / 120) * s - 1 / 6) * s)
    if quarter & 1 == 1 then
      sin, cos = cos, -sin
    end
    if quarter > 1 then
      sin, cos = -sin, -cos
    end
    side.angle, side.sin, side.cos = angle, sin, cos
    budget.spent = budget.spent + SINE
    angle = yield(true)
  end
end)
for _, side in ipairs(budget.sides) do
  side.angle = 0 / 0 -- which nothing equals
end

local function sine(name)
  local kernels = from_kernel(name)
  return function(x)
    local side = budget.side
    if x == side.angle or turn_to(x) then
      return side[name]
    end
    return kernels(number(x, 1, name))
  end
end
local sin, cos = sine("sin"), sine("cos")
library.sin, library.cos = sin, cos

function library.tan(x)
  x = number(x, 1, "tan")
  return sin(x) / cos(x)
end

function library.atan(y, x)
  return atan2(number(y, 1, "atan"), x == nil and 1.0 or number(x, 2, "atan"))
end
library.atan2 = library.atan

function library.pow(base, exponent)
  if type(base) == "table" or type(exponent) == "table" then
    return base ^ exponent -- exact: it calls a table's metamethod
  end
  return pow(number(base, 1, "pow"), number(exponent, 2, "pow"))
end

function library.log(x, base)
  x = number(x, 1, "log")
  if base == nil then
    return log(x)
  end
  base = number(base, 2, "log")
  local ratio = log(x) / log(base)
  -- The quotient can miss by a bit, and people count digits by rounding it down.
  local whole = (ratio + 0.5) // 1
  return math.abs(ratio - whole) < 1e-9 and pow(base, whole) == x and whole or ratio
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

function library.randomseed(seed, second)
  if seed == nil then
    seed, second = host.seed, 0
  else
    local float = number(seed, 1, "randomseed")
    float = float == float and float or 0
    seed = math.tointeger(seed) or string.unpack("i8", string.pack("d", float))
    second = integer(second, 2, "randomseed", 0)
  end
  budget.side.random = seed ~ second * 0xd1342543de82ef95
  return seed, second
end

return library

-- What a mod's code calls before an instruction that the hook cannot see into; `probes.py` puts
-- the calls in. Each gives back the instructions that it takes, which are none of the mod's doing.
local use = ...
local budget, identity, numbers = use("budget"), use("identity"), use("numbers")
local find, select, type = string.find, select, type
local charge, copy, parse, scan = budget.charge, budget.copy, budget.parse, budget.scan
local GUARDED, OBJECTS, serial = identity.GUARDED, identity.OBJECTS, identity.serial

local SHORT = 64 -- bytes, which take no longer than an instruction

local probes = {}

function probes.lookup(key)
  budget.spent = budget.spent - 15
  if type(key) == "string" and #key > SHORT then
    scan(#key)
  end
end

function probes.store(key, value, t)
  budget.spent = budget.spent - 20
  local kind = type(key)
  if kind == "string" then
    if #key > SHORT then
      scan(#key)
    elseif GUARDED[key] then
      identity.check_store(t, key, value)
    end
  elseif OBJECTS[kind] then
    serial(key)
  end
end

function probes.equal(a, b)
  budget.spent = budget.spent - 16
  if type(a) == "string" and #a > SHORT and type(b) == "string" and #a == #b then
    copy(#a)
  end
end

function probes.order(a, b)
  budget.spent = budget.spent - 16
  if type(a) == "string" and #a > SHORT and type(b) == "string" then
    local shorter = #a < #b and a or b;
    -- Lua compares what lies between zeros piece by piece.
    (find(shorter, "\0", 1, true) and parse or copy)(#shorter)
  end
end

local function join(piece)
  if type(piece) ~= "string" then
    budget.spent = budget.spent - 8 -- Less, since a number has to be written out.
    return piece ~= piece and "nan" or piece
  end
  budget.spent = budget.spent - 14
  if #piece > SHORT then
    copy(#piece)
  end
  return piece
end

local function power(base, exponent)
  if type(base) == "number" and type(exponent) == "number" then
    return numbers.pow(base, exponent)
  end
end

local function numeral(value)
  if type(value) == "string" then
    parse(#value)
  end
end

local function spread(...)
  budget.spent = budget.spent - 16
  local count = select("#", ...)
  if count > 16 then
    charge(count // 8)
  end
end

local quick_step = ipairs({})

--- What `ipairs` gives a mod. Lua's own would read a numeral of any length as its index.
probes.ipairs_step = use("priced").numerals("step", quick_step, "b")
local ipairs_step = probes.ipairs_step

--- A `for` loop that starts from 0 only ever passes numbers, so it can have Lua's own.
local function iterate(step, first)
  budget.spent = budget.spent - 14
  return step == ipairs_step and first == 0 and quick_step or step
end

--- The functions of the library, as a set. `environment.lua` fills it.
probes.library = {}

probes.by_number = {
  probes.lookup,
  probes.store,
  probes.equal,
  probes.order,
  join,
  power,
  numeral,
  spread,
  probes.library,
  iterate,
}

return probes

-- Lua's own functions, made to pay first for the strings that they will read.
local use = ...
local budget = use("budget")
local gsub, pack, parse, type = string.gsub, table.pack, budget.parse, type

local priced = {}

--- Pay as if each string among these were read as a number, which may have any length.
function priced.pay(...)
  local values = pack(...)
  for index = 1, values.n do
    if type(values[index]) == "string" then
      parse(#values[index])
    end
  end
end

-- Lua's errors call a function by the variable that holds it, so the wrapper is made from text.
local WRAPPER = [[
  local NAME, budget, pay, type = ...
  return function(GIVEN)
    TAKE
    if TEST then pay(PAID) end
    budget.spent = budget.spent - OWN
    return NAME(GIVEN)
  end]]

local function wrap(name, fn, test, paid)
  local parts = { GIVEN = "...", TAKE = "local a, b, c = ...", OWN = 14 }
  if not test then
    parts, test, paid = { GIVEN = "a", TAKE = "", OWN = 11 }, "type(a) == 'string'", "a"
  end
  parts.NAME, parts.TEST, parts.PAID = name, test, paid
  return load(gsub(WRAPPER, "%u+", parts), "=prismcade")(fn, budget, priced.pay, type)
end

--- For a function of one number.
function priced.unary(name, fn)
  return wrap(name, fn)
end

--- `places` names the arguments that are read as numbers: "b c" for the second and third.
function priced.numerals(name, fn, places)
  local test = gsub(gsub(places, " ", "|"), "[%a|]", function(letter)
    return letter == "|" and " or " or "type(" .. letter .. ") == 'string'"
  end)
  return wrap(name, fn, test, (gsub(places, " ", ", ")))
end

--- For a function that may read any number of arguments.
function priced.any(name, fn)
  return wrap(name, fn, "c or type(a) == 'string' or type(b) == 'string'", "...")
end

return priced

-- Errors and argument checks in the words of Lua's own library, blamed on the mod's line.
local use = ...
local budget = use("budget")
local metatable_of, running, tointeger = debug.getmetatable, coroutine.running, math.tointeger

local check = {}

function check.fail(message)
  error(budget.where(running()) .. message, 0)
end

function check.bad(position, name, problem)
  check.fail("bad argument #" .. position .. " to '" .. name .. "' (" .. problem .. ")")
end

--- Complain of an argument's type.
function check.wrong(value, expected, position, name)
  local metatable = metatable_of(value)
  local kind = metatable and rawget(metatable, "__name")
  kind = type(kind) == "string" and kind or type(value)
  check.bad(position, name, expected .. " expected, got " .. kind)
end

function check.type(value, expected, position, name)
  if type(value) ~= expected then
    check.wrong(value, expected, position, name)
  end
  return value
end

function check.string(value, position, name)
  if type(value) == "string" then
    return value
  elseif type(value) == "number" then
    return value == value and value .. "" or "nan"
  end
  check.wrong(value, "string", position, name)
end

local function numeric(value, position, name)
  if type(value) == "number" then
    return value
  elseif type(value) == "string" then
    budget.parse(#value)
  end
  return tonumber(value or false) or check.wrong(value, "number", position, name)
end

--- As a float.
function check.number(value, position, name)
  return numeric(value, position, name) * 1.0
end

function check.integer(value, position, name, default)
  if value == nil and default then
    return default
  end
  return tointeger(numeric(value, position, name))
    or check.bad(position, name, "number has no integer representation")
end

--- How many bytes of a text lie between two positions, of which negative ones count from its end.
function check.span(text, first, last)
  local size = #text
  first, last = first < 0 and size + first + 1 or first, last < 0 and size + last + 1 or last
  first, last = first < 1 and 1 or first, last > size and size or last
  return first <= last and last - first + 1 or 0
end

return check

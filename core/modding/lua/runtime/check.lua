-- Errors and argument checks in the words of Lua's own library, blamed on the mod's line.
local use = ...
local budget = use("budget")
local running, tointeger = coroutine.running, math.tointeger

local check = {}

function check.fail(message)
  local file, line = budget.locate(running())
  error(file and file .. ":" .. line .. ": " .. message or message, 0)
end

function check.bad(position, name, problem)
  check.fail("bad argument #" .. position .. " to '" .. name .. "' (" .. problem .. ")")
end

function check.type(value, expected, position, name)
  if type(value) ~= expected then
    check.bad(position, name, expected .. " expected, got " .. type(value))
  end
  return value
end

function check.string(value, position, name)
  if type(value) == "string" then
    return value
  elseif type(value) == "number" then
    return value .. ""
  end
  check.bad(position, name, "string expected, got " .. type(value))
end

function check.integer(value, position, name, default)
  if value == nil and default then
    return default
  end
  local number = tonumber(value or false)
  if not number then
    check.bad(position, name, "number expected, got " .. type(value))
  end
  return tointeger(number) or check.bad(position, name, "number has no integer representation")
end

return check

-- Serial numbers in place of addresses, and the metatables that a mod may set.
local use = ...
local budget, check = use("budget"), use("check")
local format, metatable_of = string.format, debug.getmetatable

local identity = {}

for index, side in ipairs(budget.sides) do
  side.serials, side.last_serial = setmetatable({}, { __mode = "k" }), (index - 1) << 40
end
local serials = budget.sides[1].serials

--- The number of a table, function or coroutine, if it has one yet.
function identity.known(object)
  return serials[object] or budget.side.serials[object]
end

function identity.serial(object)
  local side = budget.side
  local serial = serials[object] or side.serials[object]
  if not serial then
    serial = side.last_serial + 1
    side.last_serial, side.serials[object] = serial, serial
  end
  return serial
end

--- Handles sort by the game's numbers, before all other objects, whenever they were made.
function identity.number_handle(handle, number)
  serials[handle] = number - (1 << 60)
end

identity.OBJECTS = { table = true, ["function"] = true, thread = true }

function identity.address(object)
  return format("0x%08x", identity.serial(object))
end

function identity.tostring(...)
  local value = ...
  if not identity.OBJECTS[type(value)] then
    return tostring(...)
  end
  local metatable = metatable_of(value)
  if metatable and rawget(metatable, "__tostring") ~= nil then
    return tostring(value)
  end
  local name = metatable and rawget(metatable, "__name")
  return (type(name) == "string" and name or type(value)) .. ": " .. identity.address(value)
end

function identity.setmetatable(object, metatable)
  check.type(object, "table", 1, "setmetatable")
  if metatable ~= nil then
    check.type(metatable, "table", 2, "setmetatable")
    if rawget(metatable, "__gc") ~= nil or rawget(metatable, "__close") ~= nil then
      check.fail("a mod cannot use the metamethods __gc and __close")
    end
    -- Lua follows a ring of `__call` tables inside one instruction, where no hook can reach it.
    local callee = rawget(metatable, "__call")
    if callee ~= nil and type(callee) ~= "function" then
      check.fail("the metamethod __call must be a function")
    end
    rawset(metatable, "__mode", nil)
  end
  identity.serial(object)
  return setmetatable(object, metatable)
end

return identity

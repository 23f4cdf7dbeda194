-- Serial numbers in place of addresses, and the metatables that a mod may set.
local use = ...
local budget, check = use("budget"), use("check")
local format, metatable_of = string.format, debug.getmetatable

local identity = {}

for index, side in ipairs(budget.sides) do
  side.serials, side.last_serial = setmetatable({}, { __mode = "k" }), (index - 1) << 40
end
local serials = budget.sides[1].serials

--- The number of a table, function or coroutine. It gets one when it first needs one: as a key,
--- with a metatable, or as text.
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
  if value ~= value then
    return "nan" -- Its sign and its spelling differ between systems.
  elseif not identity.OBJECTS[type(value)] then
    return tostring(...)
  end
  local metatable = metatable_of(value)
  if metatable and rawget(metatable, "__tostring") ~= nil then
    return tostring(value)
  end
  local name = metatable and rawget(metatable, "__name")
  name = type(name) == "string" and name or type(value)
  budget.copy(#name)
  return name .. ": " .. identity.address(value)
end

local metatables = setmetatable({}, { __mode = "k" }) -- every table that has been one
local NOT_CALLABLE = "the metamethod __call must be a function"
local LONGEST_CHAIN = 2000 -- of `__newindex` tables, after which Lua gives up

--- The keys that `check_store` has to see.
identity.GUARDED = { __call = true, __mode = true }

--- Refuse to give a metatable afterwards what `setmetatable` would not have let through.
function identity.check_store(t, key, value)
  if type(value) ~= (key == "__call" and "table" or "string") then
    return
  end
  for _ = 0, LONGEST_CHAIN do
    if metatables[t] then
      check.fail(key == "__call" and NOT_CALLABLE or "a mod cannot have weak tables")
    end
    local metatable = metatable_of(t)
    t = metatable and rawget(metatable, "__newindex")
    if type(t) ~= "table" then
      return
    end
  end
end

function identity.setmetatable(object, ...)
  local metatable = ...
  check.type(object, "table", 1, "setmetatable")
  if metatable ~= nil or select("#", ...) == 0 then
    if type(metatable) ~= "table" then
      check.wrong(metatable, "nil or table", 2, "setmetatable")
    end
    if rawget(metatable, "__gc") ~= nil or rawget(metatable, "__close") ~= nil then
      check.fail("a mod cannot use the metamethods __gc and __close")
    end
    -- Lua follows a ring of `__call` tables inside one instruction, where no hook can reach it.
    local callee = rawget(metatable, "__call")
    if callee ~= nil and type(callee) ~= "function" then
      check.fail(NOT_CALLABLE)
    end
    rawset(metatable, "__mode", nil)
    metatables[metatable] = true
  end
  identity.serial(object)
  return setmetatable(object, metatable)
end

return identity

-- Handles, and the global `game`. They are empty tables, made here from numbers; `api.py` says what
-- each kind has, and `operations.py` answers for it.
local use = ...
local bridge, budget, check = use("bridge"), use("budget"), use("check")
local globals, identity = use("environment").globals, use("identity")
local call, dispatch, receive = bridge.call, bridge.dispatch, bridge.receive
local ids, letters = bridge.ids, bridge.letters

local ENTITY, GAME = "e", "w"

local api = {}

-- There is one handle for each thing, so `==` and table keys work. Whether one is still cached is
-- up to the collector, and so must not show in the count of instructions.
local handles, metatables, making = {}, {}, nil
setmetatable(handles, {
  __mode = "v",
  __index = budget.unmetered(function(_, number)
    local handle = setmetatable({}, metatables[making])
    handles[number], ids[handle], letters[handle] = handle, number, making
    identity.number_handle(handle, number)
    return handle
  end),
})

-- An entity with a `state` keeps its handle while it lives. After that, the mod must hold it.
local pinned = {}
local states = setmetatable({}, {
  __mode = "k",
  __index = budget.unmetered(function(states, handle)
    states[handle], pinned[ids[handle]] = {}, handle
    return states[handle]
  end),
})

local lendable, lent = {}, setmetatable({}, { __mode = "k" })

--- Give back the table that a listener may have edited in place, such as `event.cards`.
function api.write_back(handle)
  local loan = lent[handle]
  if loan then
    lent[handle] = nil
    call("set", string.byte(letters[handle]), ids[handle], loan.key, loan.value)
  end
end

local function method(letter, name)
  local operation = letter .. ":" .. name
  if letter == GAME then
    return function(...)
      if letters[(...)] == GAME then -- Called with a colon, which does no harm.
        return call(operation, 0, select(2, ...))
      end
      return call(operation, 0, ...)
    end
  end
  return function(handle, ...)
    if letters[handle] ~= letter then
      check.fail("call '" .. name .. "' with a colon, as in thing:" .. name .. "(...)")
    end
    return call(operation, ids[handle], ...)
  end
end

local function metatable_for(letter, names, fields)
  local code, methods = string.byte(letter), {}
  for _, name in ipairs(names) do
    methods[name] = method(letter, name)
  end
  local metatable = { __metatable = false, __name = "handle" }

  function metatable.__index(handle, key)
    local found = methods[key]
    if found then
      return found
    elseif fields[key] then
      return (receive(dispatch("read", true, ids[handle], fields[key])))
    elseif key == "state" and letter == ENTITY then
      return states[handle]
    elseif type(key) ~= "string" or #key > 200 then
      return nil
    elseif not lendable[key] then
      return (receive(dispatch("get", true, code, ids[handle], key)))
    elseif not lent[handle] then
      lent[handle] = { key = key, value = receive(dispatch("get", true, code, ids[handle], key)) }
    end
    return lent[handle].value
  end

  function metatable.__newindex(handle, key, value)
    if fields[key] and type(value) == "number" then
      receive(dispatch("write", true, ids[handle], fields[key], value))
    else
      lent[handle] = lendable[key] and { key = key, value = value } or lent[handle]
      call("set", code, ids[handle], check.string(key, 2, "index"), value)
    end
  end

  if letter == ENTITY then
    function metatable.__tostring(handle)
      return call("show", handle)
    end
  end
  return metatable
end

--- Learn the methods of each kind of handle, entities' numeric fields, and what is lent.
function api.describe(methods, field_names, lent_names)
  local fields = {}
  for place, name in ipairs(field_names) do
    fields[name] = place - 1
  end
  for _, name in ipairs(lent_names) do
    lendable[name] = true
  end
  for letter, names in pairs(methods) do
    metatables[letter] = metatable_for(letter, names, letter == ENTITY and fields or {})
    bridge.makers[string.byte(letter)] = function(number)
      making = letter
      return handles[number]
    end
  end
  globals.game = bridge.makers[string.byte(GAME)](0)
  rawset(globals.game, "settings", globals.game.settings)
  return true
end

function api.unpin(...)
  for _, number in ipairs({ ... }) do
    pinned[number] = nil
  end
end

--- A `1` for each of these numbers whose handle has not been collected, and a `0` for the others.
function api.held(...)
  local marks = {}
  for place, number in ipairs({ ... }) do
    marks[place] = rawget(handles, number) and "1" or "0"
  end
  return table.concat(marks)
end

return api

-- Handles, and the global `game`. They are empty tables, made here from numbers; `api.py` says what
-- each kind has, and `operations.py` answers for it.
local use = ...
local bridge, budget, check = use("bridge"), use("budget"), use("check")
local globals, identity = use("environment").globals, use("identity")
local order, saved, shortcuts = use("order"), use("saved"), use("shortcuts")
local call, encode, look = bridge.call, bridge.encode, bridge.look
local ids, letters = bridge.ids, bridge.letters

local ENTITY, EVENT, GAME = "e", "E", "w"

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

local function ask(operation, ...)
  return look(operation, encode(...))
end

-- A misspelt setting would be nil, which most arguments take for their default.
local declared_only = {
  __metatable = false,
  __index = function(_, name)
    if type(name) == "string" then
      ask("no_setting", name)
    end
  end,
}

-- Each number is read when it is asked for, so a script that keeps the table sees a reload.
local function tuning_of(handle, code)
  return setmetatable({}, {
    __metatable = false,
    __index = function(_, name)
      if type(name) == "string" then
        return ask("tuned", code, ids[handle], name)
      end
    end,
    __newindex = function()
      check.fail("tuning can only be read: patch it, or keep a value that changes in `state`")
    end,
    __pairs = function()
      return order.pairs(look("get", true, code, ids[handle], "tuning"))
    end,
  })
end

local function plain_method(letter, name, send)
  local operation = letter .. ":" .. name
  if letter == GAME then
    return function(...)
      if letters[(...)] == GAME then -- Called with a colon, which does no harm.
        return send(operation, 0, select(2, ...))
      end
      return send(operation, 0, ...)
    end
  end
  return function(handle, ...)
    if letters[handle] ~= letter then
      check.fail("call '" .. name .. "' with a colon, as in thing:" .. name .. "(...)")
    end
    return send(operation, ids[handle], ...)
  end
end

--- `does` is what `operations.py` says of it: that it changes, looks, measures or waits.
local function method(letter, name, does)
  local usual = plain_method(letter, name, (does == "looks" or does == "measures") and ask or call)
  if does == "measures" then
    return shortcuts.measure(name, usual)
  elseif does == "waits" then
    return shortcuts.pause(letter, name, usual)
  end
  return usual
end

local function metatable_for(letter, kind)
  local code, watchable, fields, constants = string.byte(letter), kind.watchable, kind.fields, {}
  for name, does in pairs(kind.methods) do
    constants[name] = method(letter, name, does)
  end
  if letter == GAME then
    constants.state, constants.saved = {}, saved.table
  end
  local metatable = { __metatable = false, __name = "handle" }

  local function fetch(handle, key)
    local id = ids[handle]
    local script = watchable[key] and shortcuts.watch(handle, key)
    if script then
      return (look("watch", true, script, id, key))
    elseif letter == ENTITY and (key == "state" or key == "id") then
      return key == "id" and id or states[handle]
    elseif type(key) ~= "string" or #key > 200 then
      return nil
    elseif key == "tuning" and letter ~= EVENT and look("tuned", true, code, id) then
      return tuning_of(handle, code)
    elseif lendable[key] and letter ~= EVENT then
      lent[handle] = lent[handle] or { key = key, value = look("get", true, code, id, key) }
      return lent[handle].value
    end
    local value = look("get", true, code, id, key)
    if letter == GAME and key == "settings" then
      setmetatable(value, declared_only)
    end
    if kind.lasting[key] and budget.side == budget.sides[1] then
      constants[key] = value
    end
    return value
  end

  function metatable.__index(handle, key)
    local found = constants[key]
    if found then
      return found
    end
    local values = shortcuts.values
    local keys = values and shortcuts.plan[handle]
    return keys and values[keys[key]] or fetch(handle, key)
  end

  metatable.__newindex = shortcuts.writer(fields, function(handle, key, value)
    if lendable[key] and letter ~= EVENT then
      lent[handle] = { key = key, value = value }
    elseif letter == GAME and key == "saved" and type(value) == "table" and not letters[value] then
      constants.saved, saved.table = value, value
      return
    end
    call("set", code, ids[handle], check.string(key, 2, "index"), value)
  end)

  if letter == ENTITY then
    function metatable.__tostring(handle)
      return ask("show", handle)
    end
  end
  return metatable
end

--- Learn what each kind of handle has.
function api.describe(kinds, lent_names)
  for _, name in ipairs(lent_names) do
    lendable[name] = true
  end
  for letter, kind in pairs(kinds) do
    metatables[letter] = metatable_for(letter, kind)
    bridge.makers[string.byte(letter)] = function(number)
      making = letter
      return handles[number]
    end
  end
  globals.game = bridge.makers[string.byte(GAME)](0)
  for name in pairs(kinds[GAME].methods) do
    rawset(globals.game, name, globals.game[name])
  end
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

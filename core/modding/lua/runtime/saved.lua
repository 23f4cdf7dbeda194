-- The table `game.saved`, and what `saved.py` needs to fill it and to read it.
local use = ...
local letters, globals = use("bridge").letters, use("environment").globals
local get, set = globals.rawget, globals.rawset -- These count their work.
local set_metatable = globals.setmetatable

local saved = { table = {} }

local function new_table()
  return {}
end

--- A table's address and its keys; or only its letter, if it is a handle.
local function keys_of(t)
  if letters[t] then
    return letters[t], nil
  end
  local keys = {}
  for key in next, t do
    keys[#keys + 1] = key
  end
  return string.format("%p", t), keys
end

-- Today's id for each old one. `core/saved/renaming.py` says why a table answers to both.
local old_ids = {}
local OLD_KEYS = {
  __index = function(t, key)
    return get(t, old_ids[key] or key)
  end,
  __newindex = function(t, key, value)
    set(t, old_ids[key] or key, value)
  end,
}

local function take_old_keys(t)
  set_metatable(t, OLD_KEYS)
end

function saved.tools()
  return saved.table, keys_of, rawget, new_table, old_ids, take_old_keys
end

return saved

-- The table `game.saved`, and what `saved.py` needs to fill it and to read it.
local use = ...
local letters = use("bridge").letters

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

function saved.tools()
  return saved.table, new_table, keys_of, rawget
end

return saved

-- `pairs` and `next` in one order in every process: numbers, strings, booleans, then objects.
local use = ...
local budget, check, identity = use("budget"), use("check"), use("identity")
local metatable_of, move, sort = debug.getmetatable, table.move, table.sort
local lookup, serial = use("probes").lookup, identity.serial

local RANKS = { number = 1, string = 2, boolean = 3, table = 4, ["function"] = 4, thread = 4 }

local order = {}

local function before(a, b)
  local rank, other = RANKS[type(a)], RANKS[type(b)]
  if rank ~= other then
    return rank < other
  elseif rank <= 2 then
    return a < b
  elseif rank == 3 then
    return b and not a
  end
  return serial(a) < serial(b)
end

--- What it costs to look at every key, and how many there are.
local function survey(t)
  budget.side.walked[t] = true
  local count, bytes = 0, 0
  for key in next, t do
    count = count + 1
    if type(key) == "string" then
      bytes = bytes + #key
    end
  end
  return count * 8 + bytes // 16, count
end

local function is_sequence(t, count)
  for index = 1, count do
    if rawget(t, index) == nil then
      return false
    end
  end
  return true
end

-- Each of these two returns its cost first, and does no more if that is over the budget.
local sorted_keys = budget.unmetered(function(t)
  local cost, count = survey(t)
  local keys = {}
  if is_sequence(t, count) then
    for index = 1, count do
      keys[index] = index
    end
    return cost, keys
  end
  local digits = 1 -- of the count, in base 4
  while count >> 2 * digits > 0 do
    digits = digits + 1
  end
  cost = cost * digits
  if cost > budget.left() then
    return cost
  end
  local groups = { {}, {}, {}, {} }
  for key in next, t do
    local group = groups[RANKS[type(key)]]
    group[#group + 1] = key
  end
  for rank, group in ipairs(groups) do
    sort(group, rank > 2 and before or nil)
    move(group, 1, #group, #keys + 1, keys)
  end
  return cost, keys
end)

local first_key = budget.unmetered(function(t)
  local cost = survey(t)
  local first = next(t)
  if cost <= budget.left() then
    for key in next, t, first do
      if before(key, first) then
        first = key
      end
    end
  end
  return cost, first
end)

local function paid(cost, result)
  budget.charge(cost)
  return result
end

function order.keys(t)
  return paid(sorted_keys(t))
end

function order.pairs(t)
  local metatable = metatable_of(t)
  local custom = metatable and rawget(metatable, "__pairs")
  if custom then
    local step, state, first = custom(t)
    return step, state, first
  end
  local keys, index = paid(sorted_keys(check.type(t, "table", 1, "pairs"))), 0
  local function step(subject, key)
    if not rawequal(key, keys[index]) or not rawequal(subject, t) then
      return order.next(subject, key) -- It is being used as `next`, which it is in plain Lua.
    end
    repeat
      index = index + 1
      key = keys[index]
      local value = rawget(t, key)
      if value ~= nil then
        return key, value
      end
    until key == nil
    return nil
  end
  return step, t, nil
end

for _, side in ipairs(budget.sides) do
  side.walks = setmetatable({}, { __mode = "k" }) -- a table -> its keys, and how far `next` is
  side.walked = setmetatable({}, { __mode = "k" }) -- the tables that have been gone through
end

--- How many of the sorted keys are not after `key`, which may since have been removed.
local function place(keys, key)
  local low, high = 0, #keys
  while low < high do
    local middle = (low + high + 1) // 2
    if before(key, keys[middle]) then
      high = middle - 1
    else
      low = middle
    end
  end
  return low
end

function order.next(t, key)
  check.type(t, "table", 1, "next")
  local walks = budget.side.walks
  if key == nil then
    walks[t] = nil
    key = paid(first_key(t))
    if key == nil then
      return nil
    end
    return key, rawget(t, key)
  end
  lookup(key)
  local keys = walks[t]
  if not (keys and rawequal(keys[keys.at], key)) then
    -- Whether Lua still knows a key that was removed on the way depends on its hashes.
    if rawget(t, key) == nil and (key ~= key or not budget.side.walked[t]) then
      error("invalid key to 'next'", 0)
    end
    keys = paid(sorted_keys(t))
    walks[t], keys.at = keys, place(keys, key)
  end
  for index = keys.at + 1, #keys do
    local value = rawget(t, keys[index])
    if value ~= nil then
      keys.at = index
      return keys[index], value
    end
  end
  walks[t] = nil
  return nil
end

return order

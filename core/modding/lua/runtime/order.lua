-- `pairs` and `next` in one order in every process: numbers, strings, booleans, then objects.
local use = ...
local budget, check, identity = use("budget"), use("check"), use("identity")
local log, metatable_of, move, sort = math.log, debug.getmetatable, table.move, table.sort
local known, serial = identity.known, identity.serial

local RANKS = { number = 1, string = 2, boolean = 3, table = 4, ["function"] = 4, thread = 4 }

--- `on_drift` is called when keys had to be put in an order that another process may not share.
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

--- What it costs to look at every key, how many there are, and whether their order is arbitrary.
local function survey(t)
  local count, bytes, strangers, stranger = 0, 0, 0, nil
  for key in next, t do
    count = count + 1
    local rank = RANKS[type(key)]
    if rank == 2 then
      bytes = bytes + #key
    elseif rank == 4 and not known(key) then
      strangers, stranger = strangers + 1, key
    end
  end
  if strangers == 1 then
    serial(stranger)
  end
  return count * 8 + bytes // 16, count, strangers > 1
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
  local cost, count, drifts = survey(t)
  local keys = {}
  if is_sequence(t, count) then
    for index = 1, count do
      keys[index] = index
    end
    return cost, keys
  end
  cost = cost * (1 + log(count, 2) // 2)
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
  return cost, keys, drifts
end)

local first_key = budget.unmetered(function(t)
  local cost, _, drifts = survey(t)
  local first = next(t)
  if cost <= budget.left() then
    for key in next, t, first do
      if before(key, first) then
        first = key
      end
    end
  end
  return cost, first, drifts
end)

local function paid(cost, result, drifts)
  budget.charge(cost)
  if drifts then
    order.on_drift()
  end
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
  local keys = walks[t]
  if not (keys and rawequal(keys[keys.at], key)) then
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

-- The Lua end of the crossing; `crossing.py` is the other, and describes the shapes.
local use = ...
local budget, check, host, order = use("budget"), use("check"), use("host"), use("order")
local byte, concat, pack, unpack = string.byte, table.concat, table.pack, table.unpack
local dispatch, limit_memory, memory = host.dispatch, host.limit_memory, host.memory
local shortcuts = use("shortcuts")
local charge, yield, WAIT = budget.charge, coroutine.yield, use("threads").WAIT

local DEEPEST, MOST_VALUES, MOST_BYTES = 8, 4096, 512 * 1024
local SCALARS = { ["nil"] = true, boolean = true, number = true }

local bridge = {
  --- The mod's functions that Python knows of, by number.
  functions = {},
  --- For those that a verb such as `together` runs: the thread that waits for that verb.
  waiters = {},
  --- Handles: the id behind each, its letter in a shape, and how a letter's handles are made.
  ids = setmetatable({}, { __mode = "k" }),
  letters = setmetatable({}, { __mode = "k" }),
  makers = {},
}
local functions, ids, letters, makers = bridge.functions, bridge.ids, bridge.letters, bridge.makers
local last_function = 0

local function flatten(value, shape, values, depth)
  local kind, letter = type(value), "v"
  if #shape >= MOST_VALUES or depth > DEEPEST then
    check.fail("this table is too large or too deep to give to the game (does it contain itself?)")
  elseif kind == "string" then
    values.bytes = values.bytes + #value
    if values.bytes > MOST_BYTES then
      check.fail("this text is too long to give to the game")
    end
    budget.charge(#value // 16)
  elseif kind == "function" then
    last_function = last_function + 1
    functions[last_function], letter, value = value, "f", last_function
  elseif letters[value] then
    letter, value = letters[value], ids[value]
  elseif kind == "table" then
    local keys = order.keys(value)
    local list = #keys > 0 and keys[1] == 1 and keys[#keys] == #keys
    shape[#shape + 1] = list and "[" or "{"
    for _, key in ipairs(keys) do
      if not list then
        flatten(key, shape, values, depth + 1)
      end
      flatten(rawget(value, key), shape, values, depth + 1)
    end
    shape[#shape + 1] = list and "]" or "}"
    return
  elseif not SCALARS[kind] then
    check.fail("a " .. kind .. " cannot be given to the game")
  end
  shape[#shape + 1], values.n = letter, values.n + 1
  values[values.n] = value
end

--- A shape, and the scalars that fill it.
local function encode(...)
  local count, a, b, c = select("#", ...), ...
  if count <= 3 and SCALARS[type(a)] and SCALARS[type(b)] and SCALARS[type(c)] then
    return true, ...
  elseif count == 2 and letters[b] == "e" and SCALARS[type(a)] then
    return "ve", a, ids[b]
  end
  local given, shape, values = pack(...), {}, { n = 0, bytes = 0 }
  for index = 1, count do
    flatten(given[index], shape, values, 0)
  end
  return concat(shape), unpack(values, 1, values.n)
end
bridge.encode = encode

local function decode(shape, ...)
  if shape == true then
    return ...
  end
  local values, taken = { ... }, 0
  local open, depth = { n = 0 }, 0
  local outer = {}
  for index = 1, #shape do
    local letter, value = byte(shape, index), nil
    if letter == 91 or letter == 123 then -- [ or {
      depth = depth + 1
      outer[depth], open = open, { n = 0 }
    else
      if letter == 93 then -- ]
        value, open, depth = open, outer[depth], depth - 1
        value.n = nil
      elseif letter == 125 then -- }
        value = {}
        for place = 1, open.n, 2 do
          value[open[place]] = open[place + 1]
        end
        open, depth = outer[depth], depth - 1
      else
        taken = taken + 1
        value = values[taken]
        if letter ~= 118 then -- v
          value = makers[letter](value)
        end
      end
      open.n = open.n + 1
      open[open.n] = value
    end
  end
  return unpack(open, 1, open.n)
end
bridge.decode = decode

-- Python lifts the memory limit before it hands over anything but numbers and booleans.
local function receive(cost, shape, ...)
  if not cost then
    return -- A wait has ended, with no result.
  elseif cost < 0 then
    cost = -cost
    limit_memory(memory)
  end
  charge(cost)
  if shape == true then
    return ...
  elseif shape == 0 then
    for number = last_function - ... + 1, last_function do
      bridge.waiters[number] = coroutine.running()
    end
    return receive(yield(WAIT))
  elseif makers[shape] then
    return makers[shape](...)
  elseif shape then
    return decode(shape, ...)
  elseif shape == false then
    check.fail(...)
  end
  budget.stop("python")
end

bridge.receive = receive

--- Call an operation that changes nothing, with arguments that are already encoded.
local function look(...)
  if shortcuts.written > 0 then
    shortcuts.flush()
  end
  return receive(dispatch(...))
end
bridge.look = look

--- Call one of Python's operations. A mistake of the mod's comes back as an ordinary error.
function bridge.call(operation, ...)
  shortcuts.values, shortcuts.changed = false, true
  return look(operation, encode(...))
end

return bridge

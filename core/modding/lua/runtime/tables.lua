-- The `table` library. C code runs only on plain tables, and only after paying for its range: a
-- metatable could give one length when asked here and another there.
local use = ...
local budget, check = use("budget"), use("check")
local charge, integer = budget.charge, check.integer
local metatable_of, number_type, ult = debug.getmetatable, math.type, math.ult
local concat, move, unpack = table.concat, table.move, table.unpack

local compare = use("probes").order

local COMPARISON = 48 -- the instructions that a sort is lent for each
local FLOAT = 16 -- the bytes that one is written in

local library = { pack = table.pack }

local function length(t, name)
  check.type(t, "table", 1, name)
  local size = #t
  if type(size) == "string" then
    budget.parse(#size)
  end
  return math.tointeger(size) or check.fail("object length is not an integer")
end

--- Pay for the elements from `first` to `last`. In floats, since integers would wrap round.
local function charge_range(first, last)
  charge(last + 1.0 - first)
end

local function copy(from, first, last, place, to)
  charge_range(first, last)
  if not (metatable_of(from) or metatable_of(to)) then
    move(from, first, last, place, to)
  elseif place > last or place <= first or not rawequal(from, to) then
    for offset = 0, last - first do
      to[place + offset] = from[first + offset]
    end
  else
    for offset = last - first, 0, -1 do
      to[place + offset] = from[first + offset]
    end
  end
  return to
end

function library.move(from, first, last, place, to)
  first, last = integer(first, 2, "move"), integer(last, 3, "move")
  place = integer(place, 4, "move")
  check.type(from, "table", 1, "move")
  to = to == nil and from or check.type(to, "table", 5, "move")
  if last < first then
    return to
  elseif first <= 0 and last >= math.maxinteger + first then
    check.bad(3, "move", "too many elements to move")
  elseif place > math.maxinteger - (last - first) then
    check.bad(4, "move", "destination wrap around")
  end
  return copy(from, first, last, place, to)
end

function library.insert(t, ...)
  local count = select("#", ...)
  if count == 1 and type(t) == "table" and not metatable_of(t) then
    t[#t + 1] = ...
    return
  end
  local size = length(t, "insert")
  if count == 1 then
    t[size + 1] = ...
    return
  elseif count ~= 2 then
    check.fail("wrong number of arguments to 'insert'")
  end
  local place, value = ...
  place = integer(place, 2, "insert")
  if not ult(place - 1, size + 1) then
    check.bad(2, "insert", "position out of bounds")
  elseif place <= size then
    copy(t, place, size, place + 1, t)
  end
  t[place] = value
end

function library.remove(t, place)
  local size = length(t, "remove")
  place = integer(place, 2, "remove", size)
  if place ~= size and ult(size, place - 1) then
    check.bad(2, "remove", "position out of bounds")
  end
  local value = t[place]
  if place < size then
    copy(t, place + 1, size, place, t)
    place = size
  end
  t[place] = nil
  return value
end

--- A range of `t` that C code can read safely: a table, and where the range is in it.
local function plain(t, first, last)
  if first > last then
    return {}, 1, 0
  elseif metatable_of(t) then
    return copy(t, first, last, 1, {}), 1, last - first + 1
  end
  charge_range(first, last)
  return t, first, last
end

function library.unpack(t, first, last)
  first = integer(first, 2, "unpack", 1)
  if last == nil then
    last = type(t) == "string" and #t or length(t, "unpack")
  end
  return unpack(plain(t, first, integer(last, 3, "unpack")))
end

--- A copy of a range with its NaNs spelt out, since C's spelling differs between systems,
--- and how many floats it has.
local spelt = budget.unmetered(function(t, first, last)
  local copied, floats = nil, 0
  for index = first, last do
    if number_type(t[index]) == "float" then
      floats = floats + 1
    end
    if t[index] ~= t[index] then
      copied = copied or move(t, first, last, first, {})
      copied[index] = "nan"
    end
  end
  return copied or t, floats
end)

function library.concat(t, separator, first, last)
  local size = length(t, "concat")
  separator = separator == nil and "" or check.string(separator, 2, "concat")
  t, first, last = plain(t, integer(first, 3, "concat", 1), integer(last, 4, "concat", size))
  charge_range(first, last)
  local pieces, floats = spelt(t, first, last)
  budget.parse(floats * FLOAT)
  local text = concat(pieces, separator, first, last)
  budget.charge_bytes(#text)
  return text
end

local function less(a, b)
  compare(a, b)
  return a < b
end

local function merge(from, to, left, middle, last, before)
  local right, place = middle + 1, left
  local a, b = from[left], from[right]
  while true do
    if before(b, a) then
      to[place], right = b, right + 1
      if right > last then
        return move(from, left, middle, place + 1, to)
      end
      b = from[right]
    else
      to[place], left = a, left + 1
      if left > middle then
        return move(from, right, last, place + 1, to)
      end
      a = from[left]
    end
    place = place + 1
  end
end

--- A merge sort, which keeps ties in their order. Lua's own picks its pivots by the clock.
local function sorted(from, size, before)
  local to, width = {}, 1
  while width < size do
    for left = 1, size, 2 * width do
      local middle = left + width - 1
      if middle < size then
        merge(from, to, left, middle, middle + width < size and middle + width or size, before)
      else
        move(from, left, size, left, to)
      end
    end
    from, to, width = to, from, 2 * width
  end
  return from
end

--- Whether each comes before its neighbour, and its neighbour before it. Lua's sort always
--- stumbles on that, and on a lesser flaw only by chance.
local function senseless(items, size, before)
  for index = 2, size do
    if not (before(items[index], items[index - 1]) and before(items[index - 1], items[index])) then
      return false
    end
  end
  return size > 3
end

function library.sort(t, before)
  local size = length(t, "sort")
  if size < 2 then
    return
  end
  before = before == nil and less or check.type(before, "function", 2, "sort")
  local items, passes = copy(t, 1, size, 1, {}), 1
  while 1 << passes < size do
    passes = passes + 1
  end
  items = budget.sort(size * passes * COMPARISON, sorted, items, size, before)
  if senseless(items, size, before) then
    check.fail("invalid order function for sorting")
  end
  copy(items, 1, size, 1, t)
end

return library

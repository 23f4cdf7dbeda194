-- Saves crossings for scripts that wake again and again, with no change in what they do.
--
-- Python sends along, with each waking, the numbers that the script read last time. They hold until
-- it changes something. Its writes are kept until the game is next called, or the batch ends.
local use = ...
local dispatch, WAIT = use("host").dispatch, use("threads").WAIT
local move, unpack = table.move, table.unpack
local select, type, yield = select, type, coroutine.yield

local MOST_WATCHED = 16
local MOST_WRITES <const> = 2 * 512 -- entries in the list of one field

local shortcuts = {
  live = false, -- whether a script is being woken
  plan = {}, -- for that script: a handle -> its watched keys -> their places in `values`
  values = false, -- false once they may be out of date
  changed = false, -- whether the game has been called to change something
  dirty = {}, -- the ids of the entities whose fields have been set in this batch
  moved = false, -- whether it has set a place
  written = 0, -- how many fields have writes waiting
}
local lists = {} -- for each of those: the field's place, the list's size, then ids and values
local joined = {}

--- Take the waiting writes, as those lists end to end.
function shortcuts.take()
  local size = 0
  for index = 1, shortcuts.written do
    local list = lists[index]
    move(list, 1, list[2], size + 1, joined)
    size, list[2] = size + list[2], 2
  end
  shortcuts.written = 0
  return unpack(joined, 1, size)
end

function shortcuts.flush()
  if not select(2, dispatch("write", true, shortcuts.take())) then
    use("budget").stop("python")
  end
end

function shortcuts.new_plan(script)
  script.plan = { number = script.number, size = 0, values = {}, ids = {} }
  return script.plan
end

local function keys_of(plan, handle)
  if not plan[handle] then
    plan[handle], plan.ids[#plan.ids + 1] = {}, use("bridge").ids[handle]
  end
  return plan[handle]
end

--- Make room for Python to send this key with every later waking. Returns the script's number, if
--- there is any. `other` is a second entity that the value depends on.
function shortcuts.watch(handle, key, other)
  local plan = shortcuts.plan
  if not shortcuts.values or plan.size == MOST_WATCHED or keys_of(plan, handle)[key] then
    return nil
  end
  plan.size = plan.size + 1
  plan[handle][key] = plan.size
  keys_of(plan, other or handle)
  return plan.number
end

--- A `__newindex` that keeps writes to these fields, on which no other depends. Reading one back
--- goes to Python, which holds it to its bounds.
function shortcuts.writer(fields, usual)
  local ids, by_name = use("bridge").ids, {}
  for name, place in pairs(fields) do
    by_name[name] = { place, 2, moves = name == "x" or name == "y" }
  end
  return function(handle, key, value)
    local list = by_name[key]
    if not (list and shortcuts.live and type(value) == "number") then
      return usual(handle, key, value)
    elseif not (value <= 1e12 and value >= -1e12) then
      return usual(handle, key, value)
    end
    local size, id = list[2] + 2, ids[handle]
    list[2] = size
    list[size - 1] = id
    list[size] = value
    shortcuts.dirty[id] = true
    if list.moves then -- Distances and angles follow.
      shortcuts.moved = true
    end
    local keys = shortcuts.plan[handle]
    if keys and keys[key] and shortcuts.values then
      shortcuts.values[keys[key]] = nil
    end
    if size == 4 then
      shortcuts.written = shortcuts.written + 1
      lists[shortcuts.written] = list
    elseif size > MOST_WRITES then
      shortcuts.flush()
    end
  end
end

--- `angle_to` or `distance_to`, whose result is watched as a field is.
function shortcuts.measure(name, usual)
  local bridge = use("bridge")
  local ids, letters = bridge.ids, bridge.letters
  local mark = name == "angle_to" and 0 or 0.5 -- tells the two apart in a plan
  return function(handle, other, more)
    local values = more == nil and not shortcuts.moved and shortcuts.values
    if values then
      local key, keys = (ids[other] or 0) + mark, shortcuts.plan[handle]
      local value = keys and values[keys[key]]
      if value and value == value then -- It is NaN once either has gone.
        return value
      end
      local both = letters[handle] == "e" and letters[other] == "e"
      local script = both and shortcuts.watch(handle, key, other)
      if script then
        return (bridge.look("watch", true, script, ids[handle], name, ids[other]))
      end
    end
    return usual(handle, other, more)
  end
end

--- A verb such as `wait`. With just a number it leaves with the yield, in place of a call before.
function shortcuts.pause(letter, name, usual)
  local bridge, operation = use("bridge"), letter .. ":" .. name .. "!"
  local ids, letters, receive = bridge.ids, bridge.letters, bridge.receive
  if letter == "w" then
    return function(seconds, more)
      if shortcuts.live and more == nil then
        if seconds == nil or seconds == 0 then
          return receive(yield(WAIT, false))
        elseif type(seconds) == "number" then
          return receive(yield(WAIT, operation, 0, seconds))
        end
      end
      return usual(seconds, more)
    end
  end
  return function(handle, number, ...)
    if shortcuts.live and letters[handle] == "e" and select("#", ...) == 0 then
      if name == "wait" and (number == nil or number == 0) then
        return receive(yield(WAIT, false))
      elseif number == nil or type(number) == "number" and number == number then
        return receive(yield(WAIT, operation, ids[handle], number))
      end
    end
    return usual(handle, number, ...)
  end
end

return shortcuts

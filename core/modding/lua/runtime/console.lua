-- The console's tasks: compile a line, word its results, and list names. `console.py` asks.
local use = ...
local bridge, budget, environment = use("bridge"), use("budget"), use("environment")
local identity, order, threads = use("identity"), use("order"), use("threads")
local encode, letters = bridge.encode, bridge.letters
local concat, find, format, gsub, rep, sub =
  table.concat, string.find, string.format, string.gsub, string.rep, string.sub
local getinfo, metatable_of = debug.getinfo, debug.getmetatable

local DEEPEST, MOST_ENTRIES, LONGEST_TEXT, WIDTH = 3, 100, 300, 100
local MOST_NAMES = 2000

local tasks, results = {}, { n = 0 }

local STANDARD = { game = true }
for name in pairs(environment.globals) do
  STANDARD[name] = true
end

local function is_name(key)
  return type(key) == "string" and #key <= 60 and find(key, "^[A-Za-z_][0-9A-Za-z_]*$")
end

local function quoted(text)
  local whole = gsub(format("%q", sub(text, 1, LONGEST_TEXT)), "\\\n", "\\n")
  return #text > LONGEST_TEXT and whole .. "... (" .. #text .. " bytes)" or whole
end

--- The keys that `pairs` finds, and their values. Of the globals, only the mod's own.
local function entries_of(t)
  local keys, values = {}, {}
  for key, value in order.pairs(t) do
    if not (rawequal(t, environment.globals) and STANDARD[key]) then
      keys[#keys + 1], values[#keys + 1] = key, value
    end
  end
  return keys, values
end

local worded

--- `open` holds the tables that this one is inside, and how many more entries may be shown.
local function worded_table(t, depth, open, keys, values)
  local parts, place = {}, 1
  if #keys == 0 then
    return "{}"
  elseif open[t] or depth >= DEEPEST then
    return "{...}"
  end
  open[t] = true
  for index, key in ipairs(keys) do
    if open.left == 0 then
      parts[index] = "... " .. #keys - index + 1 .. " more"
      break
    end
    open.left = open.left - 1
    local text = worded(values[index], depth + 1, open)
    if key == place then
      parts[index], place = text, place + 1
    else
      key = is_name(key) and key or "[" .. worded(key, DEEPEST, open) .. "]"
      parts[index] = key .. " = " .. text
    end
  end
  open[t] = nil
  local line, indent = concat(parts, ", "), "\n" .. rep("  ", depth)
  if #line <= WIDTH or place > #parts and not find(line, "{", 1, true) then
    return "{ " .. line .. " }"
  end
  return "{" .. indent .. "  " .. concat(parts, "," .. indent .. "  ") .. indent .. "}"
end

function worded(value, depth, open)
  local kind = type(value)
  if kind == "string" then
    return quoted(value)
  elseif letters[value] then
    local name, event = "<" .. bridge.call("handle", value) .. ">", bridge.call("carried", value)
    return event and name .. " " .. worded_table(value, depth, open, event[1], event[2]) or name
  elseif kind == "function" then
    local defined = getinfo(value, "S")
    local file = budget.files[defined.source]
    return file and "<function at " .. file .. ":" .. defined.linedefined .. ">" or "<function>"
  elseif kind == "table" and rawget(metatable_of(value) or {}, "__tostring") == nil then
    return worded_table(value, depth, open, entries_of(value))
  end
  return sub(identity.tostring(value), 1, LONGEST_TEXT)
end

--- A function of `it` that runs the line, as an expression if it is one.
function tasks.compile(name, text)
  local ok, chunk = threads.pcall(environment.open, name, "local it = ...; return " .. text)
  chunk = ok and chunk or environment.open(name, "local it = ...; " .. text)
  return encode(function(it)
    results = table.pack(chunk(it))
  end)
end

--- What the line that has just ended returned.
function tasks.results()
  local values, parts, open = results, {}, { left = MOST_ENTRIES }
  results = { n = 0 }
  for index = 1, math.min(values.n, MOST_ENTRIES) do
    parts[index] = worded(values[index], 0, open)
  end
  return encode(concat(parts, ", "))
end

--- What a path of names leads to from the globals: a handle, or else the names in a table. It
--- runs none of the mod's code.
function tasks.names(path)
  local value, names = environment.globals, {}
  for _, name in ipairs(path) do
    value = type(value) == "table" and rawget(value, name)
  end
  if letters[value] then
    return encode(value)
  end
  for key in next, type(value) == "table" and value or {} do
    names[#names + 1] = #names < MOST_NAMES and is_name(key) and key or nil
  end
  return encode(concat(names, " "))
end

return tasks

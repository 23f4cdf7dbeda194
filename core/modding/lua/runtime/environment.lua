-- The globals that a mod starts with. What is not named here does not exist for it.
local use = ...
local bridge, budget, check, host = use("bridge"), use("budget"), use("check"), use("host")
local identity, order, threads = use("identity"), use("order"), use("threads")
local priced, probes = use("priced"), use("probes")
local dump, find, gsub, sub = string.dump, string.find, string.gsub, string.sub
local setupvalue = debug.setupvalue

local LONGEST_LINE = 1000
local PROBING = 8 -- instructions for each byte of compiled code

local globals = {
  _VERSION = _VERSION,
  assert = assert,
  getmetatable = getmetatable,
  rawlen = rawlen,
  type = type,

  next = order.next,
  pairs = order.pairs,
  pcall = threads.pcall,
  select = priced.numerals("select", select, "a"),
  setmetatable = identity.setmetatable,
  tonumber = priced.numerals("tonumber", tonumber, "a b"),
  tostring = identity.tostring,
  unpack = use("tables").unpack,
  xpcall = threads.xpcall,

  coroutine = threads.coroutine,
  math = use("numbers"),
  string = use("strings"),
  table = use("tables"),
  utf8 = use("unicode"),
}
globals._G = globals

function globals.error(problem, level)
  level = check.integer(level, 2, "error", 1)
  error(problem, level > 0 and level + 1 or 0)
end

function globals.ipairs(...)
  budget.spent = budget.spent - 10
  local _, t = ipairs(...)
  return probes.ipairs_step, t, 0
end

function globals.rawequal(...)
  probes.equal(...)
  return rawequal(...)
end

function globals.rawget(...)
  local _, key = ...
  probes.lookup(key)
  return rawget(...)
end

function globals.rawset(...)
  local t, key, value = ...
  probes.store(key, value, t)
  return rawset(...)
end

--- Does nothing: the collector's timing must not show.
function globals.collectgarbage(option)
  return (option == "step" or option == "isrunning") or 0
end

function globals.print(...)
  local words = table.pack(...)
  for index = 1, words.n do
    words[index] = sub(identity.tostring(words[index]), 1, LONGEST_LINE)
  end
  bridge.call("print", sub(table.concat(words, "\t", 1, words.n), 1, LONGEST_LINE))
end

local function load_or_stop(...)
  local chunk, problem = load(...)
  if problem == "not enough memory" then
    budget.stop("memory")
  end
  return chunk, problem
end

--- `price` is what adding the probes costs for each byte.
local function compile(text, name, environment, price)
  if #text > host.file_bytes then
    return nil, "the text is longer than a Lua file may be"
  end
  budget.charge(#text // 2)
  -- A `__mode` may be added after `setmetatable`, which is too late to take it out again.
  text = gsub(text, "%f[0-9A-Za-z_]__mode%f[^0-9A-Za-z_]", "__weak")
  local chunk, problem = load_or_stop(text, name, "t")
  if not chunk then
    return nil, problem
  end
  chunk = dump(chunk)
  budget.charge(#chunk * price)
  budget.copy(#chunk * price * 64) -- The instructions for loading alone would allow many seconds.
  chunk = host.with_probes(chunk)
  host.limit_memory(host.memory)
  if not chunk then
    return nil, "a function has too many variables or too long a loop for the sandbox"
  end
  chunk = assert(load_or_stop(chunk, name, "b", environment))
  setupvalue(chunk, 2, probes.by_number)
  return chunk
end

local function read_all(reader)
  local pieces, size = {}, 0
  repeat
    local piece = reader() or ""
    if type(piece) ~= "string" then
      error("reader function must return a string", 0)
    end
    pieces[#pieces + 1], size = piece, size + #piece
  until piece == "" or size > host.file_bytes
  return table.concat(pieces)
end

function globals.load(text, name, mode, ...)
  mode = mode == nil and "t" or sub(check.string(mode, 3, "load"), 1, 200)
  name = name ~= nil and check.string(name, 2, "load")
  if type(text) == "function" then
    local ok, result = threads.pcall(read_all, text)
    if not ok then
      return nil, result
    end
    text, name = result, name or "=(load)"
  end
  if type(text) ~= "string" and type(text) ~= "number" then
    check.wrong(text, "function", 1, "load")
  elseif not find(mode, "t", 1, true) then
    return nil, "attempt to load a text chunk (mode is '" .. mode .. "')"
  end
  text = check.string(text, 1, "load")
  local environment = select("#", ...) == 0 and globals or (...)
  local chunk, problem = compile(text, sub(name or text, 1, 200), environment, PROBING)
  if not chunk then
    return nil, problem
  end
  return chunk
end

for _, side in ipairs(budget.sides) do
  side.opened = {}
end

--- Compile one of the mod's own files.
local function open(path, text)
  -- There are only so many files, but one that fails can be required again and again.
  local price = budget.side.opened[path] and PROBING or 0
  budget.files["@" .. path], budget.side.opened[path] = path, true
  local chunk, problem = compile(text, "@" .. path, globals, price)
  return chunk or error(problem, 0)
end

-- Another pack's file gets its own `require` as a local, which also holds in a tail call and in
-- `pcall(require, ...)`. Of locals with one name the last counts: here, the third argument.
local OWN_REQUIRE = "local require, require, require = ...; "
local loaded, loading, requires = {}, {}, {}

--- The `require` of a pack's files. The mod's own pack is "".
local function require_of(home)
  local known = {} -- What a name means, and whether it is allowed, depends on who asks.
  local function run(name, pack, module, path, text)
    local key = pack .. ":" .. module
    if loading[key] then
      check.fail("module '" .. name .. "' requires itself, directly or through another")
    elseif loaded[key] == nil then
      local arguments = { module, path }
      if pack ~= "" then
        text, arguments[3] = OWN_REQUIRE .. text, requires[pack] or require_of(pack)
      end
      local chunk = open(path, text)
      loading[key] = true
      local result = threads.finally(function()
        loading[key] = nil
      end, chunk, table.unpack(arguments))
      loaded[key] = result == nil or result
    end
    known[name] = loaded[key]
    return known[name], path
  end
  requires[home] = function(name)
    budget.scan(#check.type(name, "string", 1, "require"))
    if known[name] ~= nil then
      return known[name]
    elseif find(" coroutine math string table utf8 ", " " .. name .. " ", 1, true) then
      return globals[name]
    end
    return run(name, bridge.call("module", name, home))
  end
  return requires[home]
end
globals.require = require_of("")

for _, library in ipairs({ globals, globals.math, globals.string, globals.table, globals.utf8 }) do
  for _, value in pairs(library) do
    probes.library[value] = type(value) == "function" or nil
  end
end

return { globals = globals, open = open }

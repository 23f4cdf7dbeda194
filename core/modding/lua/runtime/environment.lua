-- The globals that a mod starts with. What is not named here does not exist for it.
local use = ...
local bridge, budget, check, host = use("bridge"), use("budget"), use("check"), use("host")
local identity, order, threads = use("identity"), use("order"), use("threads")
local find, gsub, sub = string.find, string.gsub, string.sub

local LONGEST_LINE = 1000

local globals = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  rawset = rawset,
  select = select,
  tonumber = tonumber,
  type = type,

  next = order.next,
  pairs = order.pairs,
  pcall = threads.pcall,
  setmetatable = identity.setmetatable,
  tostring = identity.tostring,
  unpack = use("tables").unpack,
  xpcall = threads.xpcall,

  coroutine = threads.coroutine,
  math = use("numbers"),
  string = use("strings"),
  table = use("tables"),
  utf8 = {},
}
globals._G = globals
for name, value in pairs(utf8) do
  globals.utf8[name] = value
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

function order.on_drift()
  bridge.call("drift")
end

local function compile(text, name, environment)
  if #text > host.file_bytes then
    return nil, "the text is longer than a Lua file may be"
  end
  budget.charge(#text // 2)
  -- `setmetatable` makes a weak table strong, but cannot see a `__mode` that is added afterwards.
  local chunk, problem = load(gsub(text, "%f[%w_]__mode%f[^%w_]", "__weak"), name, "t", environment)
  if problem == "not enough memory" then
    budget.stop("memory")
  end
  return chunk, problem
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

function globals.load(text, name, _, ...)
  if type(text) == "function" then
    local ok, result = threads.pcall(read_all, text)
    if not ok then
      return nil, result
    end
    text, name = result, name or "=(load)"
  end
  text = check.string(text, 1, "load")
  name = sub(check.string(name or text, 2, "load"), 1, 200)
  local chunk, problem = compile(text, name, select("#", ...) == 0 and globals or (...))
  if not chunk then
    return nil, problem
  end
  return chunk
end

--- Compile one of the mod's own files.
local function open(path, text)
  budget.files["@" .. path] = path
  local chunk, problem = compile(text, "@" .. path, globals)
  return chunk or error(problem, 0)
end

local loaded, loading = {}, {}

function globals.require(name)
  if loaded[check.type(name, "string", 1, "require")] ~= nil then
    return loaded[name]
  elseif find(" coroutine math string table utf8 ", " " .. name .. " ", 1, true) then
    return globals[name]
  elseif loading[name] then
    check.fail("module '" .. name .. "' requires itself, directly or through another")
  end
  local path, text = bridge.call("module", name)
  local chunk = open(path, text)
  loading[name] = true
  local ok, result = threads.pcall(chunk, name, path)
  loading[name] = nil
  if not ok then
    error(result, 0)
  end
  loaded[name] = result == nil or result
  return loaded[name], path
end

return { globals = globals, open = open }

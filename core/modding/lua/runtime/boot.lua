-- Loads the other files of this folder. `host` holds Python's few functions and the limits.
--
-- Two rules hold in all of them. Strings are never indexed (`s:sub()`), because their methods
-- belong to the mod. And no value of `host` is ever stored where a mod could read it.
local NAMES = [[
  read dispatch limit_memory with_probes look memory copying sorting probing file_bytes seed
  sin cos atan2 exp log pow asin acos]]
local host, index = {}, 0
for name in string.gmatch(NAMES, "%S+") do
  index = index + 1
  host[name] = select(index, ...)
end

local modules = { host = host }
local function use(name)
  if not modules[name] then
    modules[name] = assert(load(host.read(name), "=prismcade", "t"))(use)
  end
  return modules[name]
end

local entry = use("entry")
python, package, require, io, os, debug, dofile, loadfile = nil
-- lupa looks these names up before every call, when making a string could fail.
ANCHORED = { "debug", "traceback" }
return entry.enter, entry.step, entry.wake, entry.control

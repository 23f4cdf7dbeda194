-- Counts what a mod runs, and stops it for good when it has had its share.
--
-- The count is part of the game's state: it decides the tick on which a mod is stopped. So the
-- number of instructions on a mod's threads must never depend on the clock, the collector or the
-- order of a hash table. Work that does goes through `unmetered`, and is charged by its size.
local use = ...
local host = use("host")
local create, running, wrap, yield =
  coroutine.create, coroutine.running, coroutine.wrap, coroutine.yield
local getinfo, sethook, time = debug.getinfo, debug.sethook, os.time

-- Instructions between two counts. A thread pays one step to begin, and `pcall` takes a thread.
local STEP, WORKER_STEP = 200, 1000
local BYTES = 64 -- that are copied in the time of an instruction
local LIBRARY_DEPTH = 500 -- calls that can lie above the mod's own, which is most in a pattern
local budget = { files = {}, spent = 0, limit = 0 }
local copying, sorting, refills = 0, 0, 0
-- Probes take their own instructions off `spent`, but not off this, which starts lower.
local gross = 0

--- A version of `fn` that runs on a thread of its own, which has no hook. It takes one
--- instruction to call. `fn` must run no code of the mod's, nor any loop that is not paid for.
function budget.unmetered(fn)
  return wrap(function(...)
    local function serve(...)
      return serve(yield(fn(...)))
    end
    return serve(...)
  end)
end

local function innermost(thread, wanted)
  for level = 0, LIBRARY_DEPTH do
    local frame = getinfo(thread, level, "Sl")
    if not frame or wanted(frame) then
      return frame
    end
  end
end

local function in_file(frame)
  return budget.files[frame.source]
end

local function in_mod(frame)
  return frame.currentline > 0 and frame.source ~= "=prismcade"
end

--- The innermost line of the mod's own files on a thread's stack.
function budget.locate(thread)
  local frame = innermost(thread, in_file)
  if frame then
    return in_file(frame), frame.currentline
  end
end

--- What Lua would put before an error there. Text that the mod has loaded counts too.
function budget.where(thread)
  local frame = innermost(thread, in_mod)
  return frame and (in_file(frame) or frame.short_src) .. ":" .. frame.currentline .. ": " or ""
end

local function refuse()
  error("the mod has been stopped", 0)
end

--- Stop the mod. The flag is sticky: whatever catches errors looks at it and raises again.
function budget.stop(reason, thread)
  if not budget.stopped then
    budget.stopped, budget.limit = reason, -1
    host.limit_memory(0)
    budget.culprit = thread or running()
    budget.file, budget.line = budget.locate(budget.culprit)
  elseif not budget.file then
    budget.file, budget.line = budget.locate(running())
  end
  sethook(refuse, "", 1)
  refuse()
end

-- `watchdog.py` costs too much to run always, so it looks only once a tick has lasted into another
-- second. Reading `calm[time()]` calls it then, and takes as many instructions either way.
local calm_second = 0
local calm = setmetatable({}, {
  __index = budget.unmetered(function()
    if not budget.stopped and host.look(budget.spent - copying / BYTES) then
      budget.stopped, budget.limit = "slow", -1
      host.limit_memory(0)
    end
  end),
})

--- For the main thread, since scripts that wake may each run too little to be counted.
function budget.is_stopped()
  local _ = calm[time()]
  return budget.stopped
end

local function counter(step)
  return function()
    local _ = calm[time()]
    local spent = budget.spent + step
    budget.spent, gross = spent, gross + step
    if spent > budget.limit or gross > budget.limit then
      budget.stop("instructions")
    end
  end
end
local poll, poll_worker = counter(STEP), counter(WORKER_STEP)
budget.poll, budget.poll_worker = poll, poll_worker

--- Pay for work before doing it. `cost` is in instructions, and may be a huge float.
function budget.charge(cost)
  if cost > budget.limit - budget.spent then
    budget.stop("instructions")
  elseif cost > 0 then
    budget.spent = budget.spent + cost // 1
  end
end

--- Pay for a string that C code is about to build.
function budget.charge_bytes(size)
  if size > host.memory then
    budget.stop("memory")
  end
  budget.charge(size / BYTES)
end

local function string_work(weight)
  return function(bytes)
    copying = copying - bytes * weight
    if copying < 0 then
      budget.stop("strings")
    end
  end
end

--- Pay for the bytes that one instruction or C function goes through: in bulk, one by one, or
--- with a call for each. Strings have a budget of their own, which no allowance adds to.
budget.copy, budget.scan, budget.parse = string_work(1), string_work(8), string_work(32)

--- Call `sort(...)`, and let it have up to this many instructions from those kept for sorting.
function budget.sort(instructions, sort, ...)
  local lent, start, tick = math.min(instructions, sorting), budget.spent, refills
  sorting = sorting - lent
  budget.grant(lent)
  local result = sort(...)
  local unused = lent - (budget.spent - start)
  if unused > 0 and tick == refills then
    sorting, budget.limit = sorting + unused, budget.limit - unused
  end
  return result
end

function budget.left()
  return budget.limit - budget.spent
end

--- A coroutine that is counted. Hooks are not inherited, and a thread that ends within its first
--- step of instructions would be free.
function budget.thread(body)
  local thread = create(body)
  sethook(thread, poll, "", STEP)
  poll()
  return thread
end

--- The same, from the main thread, where stopping is not possible. Its body must pay that step.
function budget.worker(body)
  local thread = create(body)
  sethook(thread, poll_worker, "", WORKER_STEP)
  return thread
end

--- `same_frame` keeps the watchdog looking, if it is.
function budget.refill(instructions, same_frame)
  budget.limit, copying, sorting = budget.spent + instructions, host.copying, host.sorting
  refills, gross = refills + 1, budget.spent - host.probing
  if not same_frame then
    calm[calm_second] = nil
    calm_second = time()
    calm[calm_second] = true
  end
end

function budget.grant(instructions)
  if not budget.stopped then
    budget.limit = budget.limit + instructions
  end
end

-- Whatever the library remembers for a mod is kept once for the rules, once for drawing and once
-- for the bot, so that the last two leave no trace in the first.
local rules = {}
budget.sides, budget.side = { rules, {}, {} }, rules

local saved

function budget.step_aside(side, instructions, same_frame)
  saved = { budget.spent, budget.limit, copying, sorting, refills, gross }
  budget.side, budget.spent = budget.sides[side + 1], 0
  budget.refill(instructions, same_frame)
end

--- Returns all the work done aside, in instructions.
function budget.step_back()
  local work = math.max(budget.spent, gross + host.probing) + (host.copying - copying) // BYTES
  budget.spent, budget.limit, copying, sorting, refills, gross = table.unpack(saved)
  budget.side, budget.stopped, budget.culprit, budget.file, budget.line = rules
  return work
end

return budget

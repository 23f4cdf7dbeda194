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

local STEP = 100
local budget = { files = {} }
local spent, limit, strike_at = 0, 0, math.maxinteger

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

--- The innermost line of the mod's own files on a thread's stack.
function budget.locate(thread)
  for level = 0, 40 do
    local frame = getinfo(thread, level, "Sl")
    if not frame then
      break
    elseif budget.files[frame.source] then
      return budget.files[frame.source], frame.currentline
    end
  end
end

local function refuse()
  error("the mod has been stopped", 0)
end

--- Stop the mod. The flag is sticky: whatever catches errors looks at it and raises again.
function budget.stop(reason, thread)
  if not budget.stopped then
    budget.stopped, limit = reason, -1
    host.limit_memory(0)
    budget.file, budget.line = budget.locate(thread or running())
  elseif not budget.file then
    budget.file, budget.line = budget.locate(running())
  end
  sethook(refuse, "", 1)
  refuse()
end

-- Looking up the present second costs one instruction, whether or not Python has to be asked.
local late = setmetatable({}, {
  __index = budget.unmetered(function(seconds, now)
    seconds[next(seconds) or now] = nil
    seconds[now] = false
    return host.late()
  end),
})

local function poll()
  spent = spent + STEP
  if spent > limit then
    budget.stop("instructions")
  elseif spent >= strike_at or late[time()] then
    budget.struck_at = spent
    budget.stop("clock")
  end
end
budget.poll = poll

--- Pay for work before doing it. `cost` is in instructions, and may be a huge float.
function budget.charge(cost)
  if cost > limit - spent then
    budget.stop("instructions")
  elseif cost > 0 then
    spent = spent + cost // 1
  end
end

--- Pay for a string that C code is about to build.
function budget.charge_bytes(size)
  if size > host.memory then
    budget.stop("memory")
  end
  budget.charge(size / 64)
end

function budget.left()
  return limit - spent
end

--- A coroutine that is counted. Hooks are not inherited, and a thread that ends within its first
--- hundred instructions would be free.
function budget.thread(body)
  local thread = create(body)
  sethook(thread, poll, "", STEP)
  poll()
  return thread
end

--- The same, from the main thread, where stopping is not possible. Its body must call `poll`.
function budget.worker(body)
  local thread = create(body)
  sethook(thread, poll, "", STEP)
  return thread
end

function budget.refill(instructions)
  limit = spent + instructions
end

function budget.grant(instructions)
  if not budget.stopped then
    limit = limit + instructions
  end
end

--- Have the clock strike exactly where it did in a recorded run.
function budget.strike_at(count)
  strike_at = count
end

-- Whatever the library remembers for a mod is kept once for the rules, once for drawing and once
-- for the bot, so that the last two leave no trace in the first.
local rules = {}
budget.sides, budget.side = { rules, {}, {} }, rules

function budget.step_aside(side, instructions)
  rules.spent, rules.limit, rules.strike_at = spent, limit, strike_at
  budget.side, spent, limit, strike_at = budget.sides[side + 1], 0, instructions, math.maxinteger
end

function budget.step_back()
  budget.side, spent, limit, strike_at = rules, rules.spent, rules.limit, rules.strike_at
  budget.stopped, budget.file, budget.line, budget.struck_at = nil
end

return budget

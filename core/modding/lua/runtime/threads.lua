-- `coroutine`, `pcall` and `xpcall`: everything that can catch an error.
--
-- A protected call runs on a thread of its own. A thread that fails is never unwound, so its stack
-- still says where, and no message handler or `__close` can run while the hook is off.
local use = ...
local budget, check = use("budget"), use("check")
local resume, running, status, yield =
  coroutine.resume, coroutine.running, coroutine.status, coroutine.yield
local find, sub = string.find, string.sub

local DEEPEST = 64

--- `WAIT` is yielded first by a verb that takes time. It passes through the mod's own coroutines.
local threads = { WAIT = {} }
local WAIT = threads.WAIT

local weak = { __mode = "k" }
-- For `stack.lua`: who last resumed a thread, and where the error that it passed on arose.
local callers, origins = setmetatable({}, weak), setmetatable({}, weak)
threads.callers, threads.origins = callers, origins
local owners = setmetatable({}, weak) -- a protected call's thread -> the coroutine that made it
local depths = setmetatable({}, weak)
local states = setmetatable({}, weak) -- the mod's coroutines -> "open", "waiting" or "closed"
local failures = setmetatable({}, weak) -- those that failed -> what `close` is to say

--- Why an error must end the mod even if it is caught, if it must.
function threads.fatal(problem)
  if type(problem) == "userdata" then
    threads.foreign = problem -- Ctrl-C, raised in Python outside the dispatcher's guard
    return "python"
  elseif problem == "not enough memory" then
    return "memory"
  elseif type(problem) == "string" and find(sub(problem, -40), "C stack overflow", 1, true) then
    return "depth"
  end
end

--- An error that arose in these files, with the place of the mod's call in place of theirs.
local function relocated(thread, problem)
  budget.copy(#problem)
  local _, last = find(sub(problem, 1, 20), "^prismcade:%d+: ")
  return last and budget.where(thread) .. sub(problem, last + 1) or problem
end

local function caught(thread, problem)
  local reason = budget.stopped or threads.fatal(problem)
  if reason then
    budget.stop(reason, thread)
  end
  budget.poll() -- The error may have been the hook's own, for want of stack.
  return false, type(problem) == "string" and relocated(thread, problem) or problem
end

local function descend(thread)
  local depth = (depths[running()] or 0) + 1
  if depth > DEEPEST then
    budget.stop("depth")
  end
  depths[thread], callers[thread] = depth, running()
end

local function pass_on(thread, problem)
  origins[running()] = origins[thread] or thread
  error(problem, 0)
end

local function current()
  local thread = running()
  return owners[thread] or thread
end

local function call(fn, ...)
  return (fn or fn)(...) -- So that Lua's error, if it is no function, names no variable.
end

local function finish_call(thread, ok, ...)
  if not ok then
    return caught(thread, (...))
  elseif status(thread) == "dead" then
    return true, ...
  end
  return finish_call(thread, resume(thread, yield(...)))
end

local function protected()
  local thread = budget.thread(call)
  owners[thread] = current()
  descend(thread)
  return thread
end

function threads.pcall(...)
  if select("#", ...) == 0 then
    check.bad(1, "pcall", "value expected")
  end
  local thread = protected()
  return finish_call(thread, resume(thread, ...))
end

--- Call a function for its first result, and then `clean_up`, whether or not it failed.
function threads.finally(clean_up, ...)
  local thread = protected()
  local ok, result = finish_call(thread, resume(thread, ...))
  clean_up()
  if not ok then
    pass_on(thread, result)
  end
  return result
end

local function handle(handler, ok, ...)
  if ok then
    return true, ...
  end
  local _, result = threads.pcall(handler, (...))
  return false, result
end

function threads.xpcall(fn, handler, ...)
  check.type(handler, "function", 2, "xpcall")
  return handle(handler, threads.pcall(fn, ...))
end

local library = { yield = yield }
threads.coroutine = library

function library.create(body)
  local thread = budget.thread(check.type(body, "function", 1, "create"))
  states[thread] = "open"
  use("identity").serial(thread)
  return thread
end

function library.status(thread)
  check.type(thread, "thread", 1, "status")
  if thread == current() then
    return "running"
  elseif states[thread] == "closed" then
    return "dead"
  end
  local state = status(thread)
  -- Only the game may wake a script, or a coroutine that waits for a verb.
  return state == "suspended" and states[thread] ~= "open" and "normal" or state
end

local function finish_resume(thread, ok, ...)
  if not ok then
    local _, problem = caught(thread, (...))
    failures[thread] = { problem = problem }
    return false, problem
  elseif not rawequal((...), WAIT) then
    states[thread] = "open"
    return true, ...
  end
  states[thread] = "waiting"
  return finish_resume(thread, resume(thread, yield(...)))
end

function library.resume(thread, ...)
  local state = library.status(check.type(thread, "thread", 1, "resume"))
  if state ~= "suspended" then
    return false, "cannot resume " .. (state == "dead" and state or "non-suspended") .. " coroutine"
  end
  descend(thread)
  return finish_resume(thread, resume(thread, ...))
end

local function unwrap(thread, failed_before, ok, ...)
  if not ok then
    pass_on(not failed_before and failures[thread] and thread or running(), (...))
  end
  return ...
end

function library.wrap(body)
  local thread = library.create(check.type(body, "function", 1, "wrap"))
  return function(...)
    return unwrap(thread, failures[thread], library.resume(thread, ...))
  end
end

function library.close(thread)
  local state = library.status(check.type(thread, "thread", 1, "close"))
  if state == "running" or state == "normal" then
    check.fail("cannot close a " .. state .. " coroutine")
  end
  local failure = failures[thread]
  states[thread], failures[thread] = "closed", nil
  if failure then
    return false, failure.problem
  end
  return true
end

function library.running()
  local thread = current()
  return thread, not states[thread]
end

function library.isyieldable(...)
  local thread = select("#", ...) == 0 and current() or check.type(..., "thread", 1, "isyieldable")
  return states[thread] ~= nil
end

return threads

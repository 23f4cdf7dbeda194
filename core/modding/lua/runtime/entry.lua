-- The ways in from Python. The main thread has no hook, so none of the mod's code runs on it.
local use = ...
local bridge, budget, environment = use("bridge"), use("budget"), use("environment")
local host, identity, threads = use("host"), use("identity"), use("threads")
local api, shortcuts = use("api"), use("shortcuts")
local decode, encode, functions = bridge.decode, bridge.encode, bridge.functions
local limit_memory, memory, unpack = host.limit_memory, host.memory, table.unpack
local getinfo, resume, status, sub = debug.getinfo, coroutine.resume, coroutine.status, string.sub

local DONE, FAILED = 0, 2
local WAIT = threads.WAIT
local scripts, plans = {}, {}
local tasks, controls = { describe = api.describe }, { unpin = api.unpin, held = api.held }

function tasks.open(path, text)
  return encode((environment.open(path, text)))
end

function tasks.run(path, text)
  local result = environment.open(path, text)()
  return encode(type(result) == "function" and result or nil)
end

local function work(task, ...)
  limit_memory(memory)
  budget.poll()
  return tasks[task](decode(...))
end

--- An error value as text. Its `__tostring` is the mod's code, and so is counted like the rest.
local function describe(problem)
  if type(problem) ~= "string" then
    local worker = budget.worker(function()
      limit_memory(memory)
      return identity.tostring(problem)
    end)
    local ok, text = resume(worker)
    limit_memory(0)
    problem = ok and type(text) == "string" and text or "error with a " .. type(problem) .. " value"
  end
  return sub(problem, 1, 1000)
end

local function failure(thread, problem, fn, path)
  limit_memory(0)
  shortcuts.live, shortcuts.values, shortcuts.written = false, false, 0
  local reason = budget.stopped or threads.fatal(problem) or "error"
  if threads.foreign then
    error(threads.foreign)
  end
  if reason == "memory" and getinfo(thread, 50000, "l") then
    reason = "depth"
  end
  local file, line = budget.file, budget.line
  if not file then
    file, line = budget.locate(thread)
  end
  if not file and fn then -- A tail call has taken the place of the mod's last frame.
    local defined = getinfo(fn, "S")
    file, line = budget.files[defined.source], defined.linedefined
  end
  file = file or path
  local struck_at = budget.struck_at
  return FAILED, reason, file, line, reason == "error" and describe(problem) or "", struck_at
end

local function leave(thread, path, ok, ...)
  if not ok then
    return failure(thread, (...), nil, path)
  elseif status(thread) == "dead" then
    return DONE, ...
  end
  return failure(thread, "a script's file cannot wait: only the function that it returns can")
end

local function enter(task, grant, shape, ...)
  budget.grant(grant)
  local worker = budget.worker(work)
  return leave(worker, type((...)) == "string" and ... or nil, resume(worker, task, shape, ...))
end

local function perform(fn, ...)
  fn(...)
  api.write_back((...))
end

local function play(fn, ...)
  limit_memory(memory)
  budget.poll()
  perform(fn, decode(...))
end

--- Start the function of this number as a script, or go on with it. Returns true if it waits for
--- a verb, false if it merely yields, and nothing once it has ended.
local function step(script, grant, number, ...)
  budget.grant(grant)
  local live, thread, ok, result = shortcuts.live, scripts[script]
  shortcuts.live = false -- This may be a listener that a waking script has set off.
  if thread then
    limit_memory(memory)
    ok, result = resume(thread, ...)
  else
    thread = budget.worker(play)
    scripts[script] = thread
    ok, result = resume(thread, functions[number], ...)
  end
  shortcuts.live = live
  if not ok then
    return failure(thread, result, functions[number])
  elseif rawequal(result, WAIT) then
    return true
  elseif status(thread) ~= "dead" then
    return false
  end
  scripts[script] = nil
end

--- Go on with a script by the shortcuts. Only numbers are handed in, so the memory limit stays on.
--- Returns what `step` does, or a verb to wait for with its two arguments; and then the writes.
local function wake(script, grant, number, ...)
  budget.grant(grant)
  local thread, plan = scripts[script], plans[script]
  if not plan then
    plan = { size = 0 }
    plans[script] = plan
  end
  shortcuts.live, shortcuts.moved, shortcuts.plan, shortcuts.values = true, false, plan, { ... }
  local ok, result, state, id, argument = resume(thread)
  if not ok then
    return failure(thread, result, functions[number])
  elseif rawequal(result, WAIT) then
    state = state or true
  else
    state, id, argument = false, nil, nil
    if status(thread) == "dead" then
      state = nil
    end
  end
  local written = shortcuts.written
  shortcuts.live, shortcuts.values, shortcuts.written = false, false, 0
  return state, id, argument, unpack(shortcuts.writes, 1, written)
end

function controls.release(...)
  for _, number in ipairs({ ... }) do
    if number > 0 then
      functions[number] = nil
    else
      scripts[-number], plans[-number] = nil, nil
    end
  end
end

controls.refill, controls.strike_at = budget.refill, budget.strike_at
controls.step_aside, controls.step_back = budget.step_aside, budget.step_back

local function control(name, ...)
  return controls[name](...)
end

return { enter = enter, step = step, wake = wake, control = control }

-- The ways in from Python. The main thread has no hook, so none of the mod's code runs on it.
local use = ...
local bridge, budget, environment = use("bridge"), use("budget"), use("environment")
local host, identity, threads = use("host"), use("identity"), use("threads")
local api, shortcuts, stack = use("api"), use("shortcuts"), use("stack")
local decode, encode, functions = bridge.decode, bridge.encode, bridge.functions
local limit_memory, memory = host.limit_memory, host.memory
local getinfo, resume, status, sub = debug.getinfo, coroutine.resume, coroutine.status, string.sub

local DONE, FAILED = 0, -1
local WAIT, rawequal = threads.WAIT, rawequal
local WAITS = { [WAIT] = true } -- Quicker than `rawequal`, and as blind to `__eq`.
local scripts = {} -- by number: a thread, its function, and its plan for the shortcuts
local tasks, controls = { describe = api.describe }, { unpin = api.unpin, held = api.held }

for name, task in pairs(use("console")) do
  tasks[name] = task
end

function tasks.open(path, text)
  return encode((environment.open(path, text)))
end

function tasks.run(path, text)
  local result = environment.open(path, text)()
  return encode(type(result) == "function" and result or nil)
end

local function work(task, ...)
  limit_memory(memory)
  budget.poll_worker()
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
  shortcuts.live, shortcuts.values = false, false
  shortcuts.take()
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
  local calls = stack(thread)
  return FAILED, reason, file, line, reason == "error" and describe(problem) or "", calls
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
  budget.poll_worker()
  perform(fn, decode(...))
end

--- Start the function of this number as a script, or go on with it. Returns true if it waits for
--- a verb, false if it merely yields, and nothing once it has ended.
local function step(number, grant, fn, ...)
  budget.grant(grant)
  local live, script, ok, result = shortcuts.live, scripts[number]
  shortcuts.live = false -- This may be a listener that a waking script has set off.
  if script then
    limit_memory(memory)
    ok, result = resume(script.thread, ...)
  else
    script = { thread = budget.worker(play), fn = functions[fn], number = number }
    scripts[number], threads.callers[script.thread] = script, bridge.waiters[fn]
    ok, result = resume(script.thread, script.fn, ...)
  end
  shortcuts.live = live
  if not ok or budget.is_stopped() then
    return failure(script.thread, result, script.fn)
  elseif rawequal(result, WAIT) then
    return true
  elseif status(script.thread) ~= "dead" then
    return false
  end
  scripts[number] = nil
end

--- Go on with scripts by the shortcuts, until one does more than set fields and wait a tick. The
--- arguments are their numbers, and then what each watches. Returns how many ran; what `step`
--- would for the last, or a verb to wait for with its two arguments; and then the writes.
local function wake(grant, count, ...)
  local given, taken, dirty = { ... }, count, {}
  local shortcuts, woken, ok, mark, state, id, argument = shortcuts, 0
  shortcuts.live, shortcuts.changed, shortcuts.dirty = true, false, dirty
  repeat
    woken = woken + 1
    local script = scripts[given[woken]]
    local plan = script.plan or shortcuts.new_plan(script)
    local values, size, watched = plan.values, plan.size, plan.ids
    for place = 1, size do
      values[place] = given[taken + place]
    end
    for place = 1, #watched do
      values = not dirty[watched[place]] and values -- An earlier script may have set its fields.
    end
    taken = taken + size
    shortcuts.plan, shortcuts.values, shortcuts.moved = plan, values, false
    budget.limit = budget.limit + grant
    ok, mark, state, id, argument = resume(script.thread)
    if not ok or woken % 8 == 1 and budget.is_stopped() then
      return failure(script.thread, mark, script.fn)
    elseif not WAITS[mark] then
      state, id, argument = false, nil, nil
      if status(script.thread) == "dead" then
        state = nil
      end
    elseif state == nil then
      state = true
    end
  until woken == count or state ~= false or shortcuts.changed
  shortcuts.live, shortcuts.values = false, false
  return woken, state, id, argument, shortcuts.take()
end

function controls.release(...)
  for _, number in ipairs({ ... }) do
    if number > 0 then
      functions[number], bridge.waiters[number] = nil, nil
    else
      scripts[-number] = nil
    end
  end
end

controls.refill, controls.saved = budget.refill, use("saved").tools
controls.step_aside, controls.step_back = budget.step_aside, budget.step_back

local function control(name, ...)
  return controls[name](...)
end

return { enter = enter, step = step, wake = wake, control = control }

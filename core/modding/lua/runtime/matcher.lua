-- Lua's patterns, matched in Lua so that the hook can interrupt the backtracking.
--
-- A pattern is parsed into a chain of steps. Whether a character is in a class is still asked of
-- C, one class at a time, which cannot backtrack.
local use = ...
local budget, check = use("budget"), use("check")
local byte, find, sub = string.byte, string.find, string.sub
local charge, fail = budget.charge, check.fail

local MOST_CAPTURES, DEEPEST, LONGEST_CLASS = 32, 200, 1024
local AT_ONCE = 1 << 22 -- the most comparisons that one call into C may make
local POSITION = -1

local matcher = {}

-- Each kind of step takes the match, itself and a position. It returns where the whole match ends.
local steps = {}

local function attempt(match, step, at)
  local depth = match.depth
  if depth >= DEEPEST then
    fail("pattern too complex")
  end
  match.depth = depth + 1
  local stop = step.run(match, step, at)
  match.depth = depth
  return stop
end

function steps.done(_, _, at)
  return at
end

-- As in C, a flaw in a pattern is an error only once matching gets that far.
function steps.flaw(_, step)
  fail(step.message)
end

function steps.finish(match, _, at)
  return at > match.size and at or nil
end

function steps.one(match, step, at)
  if find(match.text, step.one, at) then
    return step.next.run(match, step.next, at + 1)
  end
end

steps["?"] = function(match, step, at)
  return find(match.text, step.one, at) and attempt(match, step.next, at + 1)
    or step.next.run(match, step.next, at)
end

steps["-"] = function(match, step, at)
  local text, one, following = match.text, step.one, step.next
  if not find(text, one, at) then
    return following.run(match, following, at)
  end
  repeat
    local stop = attempt(match, following, at)
    if stop then
      return stop
    end
    at = at + 1
  until not find(text, one, at - 1)
end

local function longest(match, step, at, least)
  local text, following, last = match.text, step.next, at - 1
  if (match.size - at) * step.weight <= AT_ONCE then
    last = select(2, find(text, step.many, at))
    charge((last - at) * step.weight // 16)
  else
    while find(text, step.one, last + 1) do
      last = last + 1
    end
  end
  if last < at and least == 0 then
    return following.run(match, following, at)
  end
  for from = last + 1, at + least, -1 do
    local stop = attempt(match, following, from)
    if stop then
      return stop
    end
  end
end

steps["*"] = function(match, step, at)
  return longest(match, step, at, 0)
end

steps["+"] = function(match, step, at)
  return longest(match, step, at, 1)
end

-- Steps run in the pattern's order, so a capture that is tried again just overwrites its place.
function steps.open(match, step, at)
  match[step.slot], match[step.slot + 1] = at, POSITION
  return attempt(match, step.next, at)
end

function steps.close(match, step, at)
  match[step.slot + 1] = at
  return attempt(match, step.next, at)
end

function steps.again(match, step, at)
  local first, stop = match[step.slot], match[step.slot + 1]
  if stop ~= POSITION then
    charge((stop - first) // 16)
    if sub(match.text, first, stop - 1) == sub(match.text, at, at + stop - first - 1) then
      return step.next.run(match, step.next, at + stop - first)
    end
  end
end

function steps.balanced(match, step, at)
  local text, open = match.text, 1
  if byte(text, at) == step.left then
    for index = at + 1, match.size do
      local code = byte(text, index)
      open = open + (code == step.right and -1 or code == step.left and 1 or 0)
      if open == 0 then
        return step.next.run(match, step.next, index + 1)
      end
    end
  end
end

function steps.frontier(match, step, at)
  local text, one = match.text, step.one
  local was = at > 1 and find(text, one, at - 1) or at == 1 and find("\0", one)
  if not was and (find(text, one, at) or at > match.size and find("\0", one)) then
    return step.next.run(match, step.next, at)
  end
end

-- C would ask the locale, which on some systems has letters beyond ASCII.
local RANGES = {}
for letter, ranges in pairs({
  a = { "A-Za-z", "\0-@[-`{-\255" },
  c = { "\0-\31\127-\127", " -~\128-\255" },
  d = { "0-9", "\0-/:-\255" },
  g = { "!-~", "\0- \127-\255" },
  l = { "a-z", "\0-`{-\255" },
  p = { "!-/:-@[-`{-~", "\0- 0-9A-Za-z\127-\255" },
  s = { "\t-\r - ", "\0-\8\14-\31!-\255" },
  u = { "A-Z", "\0-@[-\255" },
  w = { "0-9A-Za-z", "\0-/:-@[-`{-\255" },
  x = { "0-9A-Fa-f", "\0-/:-@G-`g-\255" },
}) do
  RANGES["%" .. letter], RANGES["%" .. string.upper(letter)] = ranges[1], ranges[2]
end

--- A `[set]` with ranges in place of its classes, and its other items safe to stand beside them.
local function spell_out(set)
  local at = sub(set, 2, 2) == "^" and 3 or 2
  local items = { sub(set, 1, at - 1) }
  while at < #set do
    local item = sub(set, at, at)
    if item == "%" then
      item, at = sub(set, at, math.min(at + 1, #set - 1)), at + 2
    elseif sub(set, at + 1, at + 1) == "-" and at + 2 < #set then
      item, at = sub(set, at, at + 2), at + 3
    else
      item, at = item == "-" and "%-" or item, at + 1
    end
    items[#items + 1] = RANGES[item] or item
  end
  return table.concat(items) .. "]"
end

--- The class that starts at `at`, in a form that is safe on its own, and the position after it.
local function parse_class(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then
    if at == #pattern then
      return nil, "malformed pattern (ends with '%')"
    end
    local class = sub(pattern, at, at + 1)
    return RANGES[class] and "[" .. RANGES[class] .. "]" or class, at + 2
  elseif first ~= "[" then
    return find(first, "[%^$*+?%-%]]") and "%" .. first or first, at + 1
  end
  local index = sub(pattern, at + 1, at + 1) == "^" and at + 2 or at + 1
  repeat
    if index > #pattern then
      return nil, "malformed pattern (missing ']')"
    elseif index - at > LONGEST_CLASS then
      return nil, "pattern too complex"
    end
    index = index + (sub(pattern, index, index) == "%" and 2 or 1)
  until sub(pattern, index, index) == "]"
  return spell_out(sub(pattern, at, index)), index + 1
end

--- Fill in `step` from the pattern at `at`. Returns the position after it, or nil and a flaw.
local function parse_step(program, step, pattern, at)
  local first, two, open = sub(pattern, at, at), sub(pattern, at, at + 1), program.open
  if first == "(" then
    if program.captures == MOST_CAPTURES then
      return nil, "too many captures"
    end
    program.captures = program.captures + 1
    step.run, step.slot = steps.open, 2 * program.captures - 1
    if two == "()" then
      return at + 2
    end
    open[#open + 1] = step.slot
    return at + 1
  elseif first == ")" then
    step.run, step.slot = steps.close, table.remove(open)
    return step.slot and at + 1, "invalid pattern capture"
  elseif two == "$" then
    step.run = steps.finish
    return at + 1
  elseif two == "%b" then
    step.run, step.left, step.right = steps.balanced, byte(pattern, at + 2, at + 3)
    return step.right and at + 4, "malformed pattern (missing arguments to '%b')"
  elseif find(two, "^%%%d") then
    local number = byte(two, 2) - 48
    local valid = number >= 1 and number <= program.captures
    step.run, step.slot = steps.again, 2 * number - 1
    for _, slot in ipairs(open) do
      valid = valid and slot ~= step.slot
    end
    return valid and at + 2, "invalid capture index %" .. number .. " in pattern"
  elseif two == "%f" and sub(pattern, at + 2, at + 2) ~= "[" then
    return nil, "missing '[' after '%f' in pattern"
  end
  local class, after = parse_class(pattern, two == "%f" and at + 2 or at)
  if not class then
    return nil, after
  end
  step.class, step.one, step.many = class, "^" .. class, "^" .. class .. "*"
  step.weight = #class // 8 + 3 -- what it costs to try it on a character
  local repeater = two ~= "%f" and steps[sub(pattern, after, after)]
  step.run = repeater or two == "%f" and steps.frontier or steps.one
  return repeater and after + 1 or after
end

local programs = setmetatable({}, { __mode = "v" })

local compile = budget.unmetered(function(pattern)
  local program = programs[pattern]
  if program then
    return program
  end
  program = { captures = 0, open = {}, first = {} }
  local step, at = program.first, 1
  while at and at <= #pattern do
    local after, flaw = parse_step(program, step, pattern, at)
    if after then
      step.next = {}
      step = step.next
    else
      step.message = flaw
    end
    at = after
  end
  step.run = at and steps.done or steps.flaw
  -- A class that every match starts with lets C skip to the next place worth trying.
  step = program.first
  while step.run == steps.open do
    step = step.next
  end
  program.lead = (step.run == steps.one or step.run == steps["+"]) and step
  programs[pattern] = program
  return program
end)

--- A match of a pattern against a text, not yet searched. Only `gmatch` has no `anchors`.
function matcher.new(text, pattern, anchors)
  charge(#pattern * 4)
  local anchored = anchors and byte(pattern) == 94
  local program = compile(anchored and sub(pattern, 2) or pattern)
  return { text = text, size = #text, program = program, anchored = anchored, depth = 0 }
end

--- Where the next match from `from` starts, and the position after it. It may not end at `avoid`.
function matcher.search(match, from, avoid)
  local size, first = match.size, match.program.first
  local lead = not match.anchored and match.program.lead
  lead = lead and (size - from) * lead.weight <= AT_ONCE and lead
  while from <= size + 1 do
    if lead then
      local found = find(match.text, lead.class, from)
      charge(((found or size) - from) * lead.weight // 4)
      if not found then
        return nil
      end
      from = found
    end
    match.depth = 1
    local stop = first.run(match, first, from)
    if stop and stop ~= avoid then
      return from, stop
    elseif match.anchored then
      return nil
    end
    from = from + 1
  end
end

function matcher.capture(match, number)
  local first, stop = match[2 * number - 1], match[2 * number]
  for _, slot in ipairs(match.program.open) do
    if slot == 2 * number - 1 then
      fail("unfinished capture")
    end
  end
  if stop == POSITION then
    return first
  end
  budget.copy(stop - first)
  return sub(match.text, first, stop - 1)
end

local function captures_from(match, number)
  if number <= match.program.captures then
    return matcher.capture(match, number), captures_from(match, number + 1)
  end
end

--- The captures of the last match. With none, the text from `first` to `stop`, if they are given.
function matcher.captures(match, first, stop)
  if first and match.program.captures == 0 then
    return sub(match.text, first, stop - 1)
  end
  return captures_from(match, 1)
end

return matcher

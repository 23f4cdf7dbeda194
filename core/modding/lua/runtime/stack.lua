-- The calls that led to a fault. This runs on the main thread, so none of it is counted.
local use = ...
local budget, threads = use("budget"), use("threads")
local getinfo = debug.getinfo

-- Finding a level takes as long as it is deep, so of a very deep stack only the ends are read.
local INNERMOST, OUTERMOST = 600, 40
local MOST_THREADS = 200

local function depth_of(thread)
  local low, high = 0, 1 << 20
  while low < high do
    local middle = (low + high) // 2
    if getinfo(thread, middle, "") then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

local function add(lines, thread)
  local depth, level = depth_of(thread), 0
  while level < depth do
    if level == INNERMOST and depth - OUTERMOST > level then
      lines[#lines + 1], level = depth - OUTERMOST - level, depth - OUTERMOST
    end
    local frame = getinfo(thread, level, "Sl")
    if budget.files[frame.source] then
      lines[#lines + 1] = budget.files[frame.source] .. ":" .. frame.currentline
    end
    level = level + 1
  end
end

--- A line for each call in a file of a pack, from the innermost. A number stands for so many
--- that were not read.
return function(failed)
  local lines, thread = {}, budget.culprit or threads.origins[failed] or failed
  for _ = 1, MOST_THREADS do
    if thread then
      add(lines, thread)
      thread = threads.callers[thread]
    end
  end
  return table.concat(lines, "\n")
end

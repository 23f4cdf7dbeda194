-- The horde workload as a LÖVE game would have it: a table for each thing, and a grid.
local side, full_health, ticks, enemies, shots = ...
local sqrt, floor, cos, sin = math.sqrt, math.floor, math.cos, math.sin
local min, max, random, TAU = math.min, math.max, math.random, 2 * math.pi
local CELL, STEP = 24, 1 / 60
local columns, hits = floor(side / CELL) + 3, 0
math.randomseed(1)

-- The cells' lists are kept from tick to tick, so a tick makes no garbage.
local cells, sizes, used, used_count = {}, {}, {}, 0
for cell = 1, columns * columns do cells[cell], sizes[cell] = {}, 0 end

local function cell_of(x, y)
  local column = max(1, min(columns - 2, floor(x / CELL) + 1))
  return max(1, min(columns - 2, floor(y / CELL) + 1)) * columns + column + 1
end

local function launch(shot, index)
  if index % 10 == 1 then
    local far, around = 300 * sqrt(random()), random() * TAU
    shot.x, shot.y = side / 2 + far * cos(around), side / 2 + far * sin(around)
  else
    shot.x, shot.y = random() * side, random() * side
  end
  local heading = random() * TAU
  shot.vx, shot.vy = 400 * cos(heading), 400 * sin(heading)
end

local function chase_and_sort()
  local turn = ticks * STEP * 0.5
  local goal_x, goal_y = side / 2 + 200 * cos(turn), side / 2 + 200 * sin(turn)
  for at = 1, used_count do sizes[used[at]] = 0 end
  used_count = 0
  for index = 1, #enemies do
    local enemy = enemies[index]
    if enemy.health <= 0 then
      enemy.x, enemy.y = 12 + random() * (side - 24), 12 + random() * (side - 24)
      enemy.health = full_health
    end
    local dx, dy = goal_x - enemy.x, goal_y - enemy.y
    local pace = 60 * STEP / (sqrt(dx * dx + dy * dy) + 1e-6)
    enemy.x, enemy.y, enemy.push_x, enemy.push_y = enemy.x + dx * pace, enemy.y + dy * pace, 0, 0
    local cell = cell_of(enemy.x, enemy.y)
    local size = sizes[cell] + 1
    sizes[cell], cells[cell][size] = size, enemy
    if size == 1 then
      used_count = used_count + 1
      used[used_count] = cell
    end
  end
end

local function shoot()
  for index = 1, #shots do
    local shot = shots[index]
    local x, y = shot.x + shot.vx * STEP, shot.y + shot.vy * STEP
    local middle, best, nearest = cell_of(x, y), 16 * 16, nil
    for line = middle - columns, middle + columns, columns do
      for cell = line - 1, line + 1 do
        local list = cells[cell]
        for at = 1, sizes[cell] do
          local enemy = list[at]
          local square = (enemy.x - x) ^ 2 + (enemy.y - y) ^ 2
          if square <= best then best, nearest = square, enemy end
        end
      end
    end
    shot.x, shot.y = x, y
    if nearest then nearest.health, hits = nearest.health - 1, hits + 1 end
    if nearest or x < 0 or y < 0 or x > side or y > side then launch(shot, index) end
  end
end

local function push_apart(enemy, cell, from)
  local list, x, y = cells[cell], enemy.x, enemy.y
  for at = from, sizes[cell] do
    local other = list[at]
    local dx, dy = other.x - x, other.y - y
    local square = dx * dx + dy * dy
    if square < 24 * 24 and square > 0 then
      local distance = sqrt(square)
      local push = (24 - distance) * 0.25 / distance
      enemy.push_x, enemy.push_y = enemy.push_x - dx * push, enemy.push_y - dy * push
      other.push_x, other.push_y = other.push_x + dx * push, other.push_y + dy * push
    end
  end
end

local function separate()
  for index = 1, used_count do
    local cell = used[index]
    local list = cells[cell]
    for at = 1, sizes[cell] do
      local enemy = list[at]
      push_apart(enemy, cell, at + 1)
      push_apart(enemy, cell + 1, 1)
      push_apart(enemy, cell + columns - 1, 1)
      push_apart(enemy, cell + columns, 1)
      push_apart(enemy, cell + columns + 1, 1)
    end
  end
  for index = 1, #enemies do
    local enemy = enemies[index]
    local scale = 12 / max(12, sqrt(enemy.push_x ^ 2 + enemy.push_y ^ 2))
    enemy.x = max(12, min(side - 12, enemy.x + enemy.push_x * scale))
    enemy.y = max(12, min(side - 12, enemy.y + enemy.push_y * scale))
  end
end

return function()
  ticks = ticks + 1
  chase_and_sort()
  shoot()
  separate()
  return hits
end

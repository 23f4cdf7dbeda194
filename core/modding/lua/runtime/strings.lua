-- The `string` library, and what a mod may do with the strings' metatable.
local use = ...
local budget, check, matcher = use("budget"), use("check"), use("matcher")
local formats, numbers, priced = use("formats"), use("numbers"), use("priced")
local byte, find, gsub, rep, sub = string.byte, string.find, string.gsub, string.rep, string.sub
local concat, type = table.concat, type
local captures, search = matcher.captures, matcher.search
local charge, integer, text_of = budget.charge, check.integer, check.string

local library = { char = priced.any("char", string.char) }
for name, fn in pairs(formats) do
  library[name] = fn
end

function library.len(text)
  return #text_of(text, 1, "len")
end

-- Parsers call these two for every character, so they give back what the wrapping takes.
function library.sub(text, first, last)
  if type(first) ~= "number" or last and type(last) ~= "number" then
    priced.pay(first, last)
  end
  budget.spent = budget.spent - 20
  text = sub(text ~= text and "nan" or text, first, last)
  if #text > 64 then
    budget.copy(#text)
  end
  return text
end

function library.byte(text, first, last)
  if last and last ~= first or first and type(first) ~= "number" or text ~= text then
    text, first = text_of(text, 1, "byte"), integer(first, 2, "byte", 1)
    last = integer(last, 3, "byte", first)
    charge(check.span(text, first, last) // 2)
  end
  budget.spent = budget.spent - 12
  return byte(text, first, last)
end

function library.reverse(text)
  text = text_of(text, 1, "reverse")
  budget.scan(#text)
  return string.reverse(text)
end

-- C would go by the locale, which on some systems has letters beyond ASCII.
for name, convert in pairs({ lower = string.lower, upper = string.upper }) do
  library[name] = function(text)
    text = text_of(text, 1, name)
    budget.parse(#text * 2)
    return (gsub(text, "[\0-\127]+", convert))
  end
end

function library.rep(text, count, separator)
  text, count = text_of(text, 1, "rep"), integer(count, 2, "rep")
  separator = separator == nil and "" or text_of(separator, 3, "rep")
  if count <= 0 or #text + #separator == 0 then
    return ""
  end
  budget.charge_bytes((#text + #separator + 0.0) * count - #separator)
  budget.scan(count) -- Each piece is copied by itself.
  return rep(text, count, separator)
end

local function start_of(text, from, name)
  from = integer(from, 3, name, 1)
  return from > 0 and from or (from == 0 or from < -#text) and 1 or #text + from + 1
end

--- C's plain search can take the product of the two lengths, so it is given only a short start.
local function find_plain(text, wanted, from)
  local start = sub(wanted, 1, 16)
  while true do
    local first = find(text, start, from, true)
    charge(((first or #text) - from + #wanted) // 16)
    if not first then
      return nil
    elseif #wanted <= 16 or sub(text, first, first + #wanted - 1) == wanted then
      return first, first + #wanted - 1
    end
    from = first + 1
  end
end

function library.find(text, pattern, from, plain)
  text, pattern = text_of(text, 1, "find"), text_of(pattern, 2, "find")
  from = start_of(text, from, "find")
  if from > #text + 1 then
    return nil
  end
  budget.parse(plain and 0 or #pattern)
  if plain or not find(pattern, "[%^$*+?.(%[%%%-]") then
    return find_plain(text, pattern, from)
  end
  local match = matcher.new(text, pattern, true)
  local first, stop = search(match, from)
  if not first then
    return nil
  end
  return first, stop - 1, captures(match)
end

function library.match(text, pattern, from)
  text = text_of(text, 1, "match")
  local match = matcher.new(text, text_of(pattern, 2, "match"), true)
  local first, stop = search(match, start_of(text, from, "match"))
  if not first then
    return nil
  end
  return captures(match, first, stop)
end

function library.gmatch(text, pattern, from)
  text = text_of(text, 1, "gmatch")
  local match, last = matcher.new(text, text_of(pattern, 2, "gmatch")), nil
  from = start_of(text, from, "gmatch")
  return function()
    local first, stop = search(match, from, last)
    if first then
      from, last = stop, stop
      return captures(match, first, stop)
    end
  end
end

local function expand(template, match, first, stop, pieces)
  local from = 1
  budget.copy(#template)
  while true do
    local at = find(template, "%", from, true)
    pieces[#pieces + 1] = sub(template, from, at and at - 1)
    if not at then
      return
    end
    local letter = sub(template, at + 1, at + 1)
    local number, count = tonumber(letter), match.program.captures
    if letter == "%" then
      pieces[#pieces + 1] = letter
    elseif not number then
      check.fail("invalid use of '%' in replacement string")
    elseif number == 0 or number == 1 and count == 0 then
      pieces[#pieces + 1] = sub(match.text, first, stop - 1)
    elseif number > count then
      check.fail("invalid capture index %" .. number .. " in replacement string")
    else
      pieces[#pieces + 1] = matcher.capture(match, number)
    end
    from = at + 2
  end
end

local function replace(with, match, first, stop, pieces)
  local value
  if type(with) == "string" then
    return expand(with, match, first, stop, pieces)
  elseif type(with) == "function" then
    value = with(captures(match, first, stop))
  elseif match.program.captures > 0 then
    value = with[matcher.capture(match, 1)]
  else
    value = with[sub(match.text, first, stop - 1)]
  end
  value = value ~= value and "nan" or value
  if value and type(value) ~= "string" and type(value) ~= "number" then
    check.fail("invalid replacement value (a " .. type(value) .. ")")
  end
  pieces[#pieces + 1] = value or sub(match.text, first, stop - 1)
end

function library.gsub(text, pattern, with, most)
  text = text_of(text, 1, "gsub")
  local match = matcher.new(text, text_of(pattern, 2, "gsub"), true)
  most = integer(most, 4, "gsub", #text + 1)
  if type(with) == "number" then
    with = text_of(with)
  elseif type(with) ~= "string" and type(with) ~= "table" and type(with) ~= "function" then
    check.wrong(with, "string/function/table", 3, "gsub")
  end
  local pieces, count, from, last = {}, 0, 1, nil
  while count < most do
    local first, stop = search(match, from, last)
    if not first then
      break
    end
    pieces[#pieces + 1] = sub(text, from, first - 1)
    replace(with, match, first, stop, pieces)
    count, from, last = count + 1, stop, stop
    if match.anchored then
      break
    end
  end
  pieces[#pieces + 1] = sub(text, from)
  text = concat(pieces)
  budget.charge_bytes(#text)
  return text, count
end

-- Strings get their methods from the mod's own `string`. `getmetatable("")` gives a stand-in that
-- passes on the operators which libraries like to add, and none that C would call behind our back.
local metatable = getmetatable("")
local operators = { __index = true, __call = true, __mod = true, __mul = true, __div = true }
metatable.__index = library

-- Arithmetic reads a string as a number.
for name in string.gmatch("add sub mul mod div idiv unm pow", "%a+") do
  local usual = metatable["__" .. name]
  metatable["__" .. name] = function(a, b)
    priced.pay(a, b)
    if name == "pow" and tonumber(a) and tonumber(b) then
      return numbers.pow(a, b)
    end
    return usual(a, b)
  end
end

metatable.__metatable = setmetatable({}, {
  __metatable = false,
  __index = function(_, name)
    return operators[name] and metatable[name] or nil
  end,
  __newindex = function(_, name, value)
    if not operators[name] or type(value) ~= "function" and name ~= "__index" then
      check.fail("a mod can only give strings __index, __call, __mod, __mul and __div")
    end
    metatable[name] = value
  end,
})

return library

-- `string.format` and `string.pack`, without what C leaves to each system.
local use = ...
local budget, check, identity, priced = use("budget"), use("check"), use("identity"), use("priced")
local byte, find, format, gsub = string.byte, string.find, string.format, string.gsub
local match, sub, upper = string.match, string.sub, string.upper
local concat, pack, unpack = table.concat, table.pack, table.unpack
local math_type, type = math.type, type

local formats = {}

--- Lua on Windows takes no flags for a hexadecimal float. `sign` is for one that has no minus.
local function hexadecimal(sign, value)
  local text = format("%a", value)
  return (find(text, "^%-") and "" or sign) .. text
end

local function escape(character, digit)
  if character == '"' or character == "\\" or character == "\n" then
    return "\\" .. character
  end
  return format(digit and "\\%03d" or "\\%d", byte(character))
end

--- C asks the locale which characters to escape.
local function quoted(text)
  budget.charge(#text // 4)
  return '"' .. gsub(text, '([\0-\31\127"\\])()', function(character, after)
    return escape(character, find(text, "^[0-9]", after))
  end) .. '"'
end

--- The text for a conversion that cannot be left to C, if this is one.
local function own_text(flags, letter, value)
  if letter == "p" then
    return not find(flags, "[+ #.]")
      and (identity.OBJECTS[type(value)] and identity.address(value) or "(null)")
  elseif letter == "q" then
    if flags == "" and type(value) == "string" then
      return quoted(value)
    end
    local finite = math_type(value) == "float" and value - value == 0
    return flags == "" and finite and hexadecimal("", value)
  elseif value ~= value and find(letter, "[aAeEfgG]") then
    return find(letter, "[AEG]") and "NAN" or "nan"
  elseif (letter == "a" or letter == "A") and math_type(value) and not find(flags, "^[-+ ]*0") then
    local text = not find(flags, "[#.]") and hexadecimal(match(flags, "^%-?([+ ]?)"), value)
    return text and (letter == "A" and upper(text) or text)
  end
end

function formats.format(form, ...)
  form = check.string(form, 1, "format")
  budget.scan(#form)
  local values, pieces, index, copied = pack(...), {}, 0, 0
  local at = find(form, "%", 1, true)
  while at do
    local _, last, flags, letter = find(form, "^([-+ #0-9.]*)(.?)", at + 1)
    if letter ~= "%" then
      index = index + 1
      local value = values[index]
      if letter == "s" then
        if identity.OBJECTS[type(value)] or value ~= value then
          values[index] = identity.tostring(value)
        end
        budget.copy(type(values[index]) == "string" and #values[index] or 0)
      else
        if type(value) == "string" then
          budget.parse(#value)
        end
        local text = #flags < 8 and own_text(flags, letter, value)
        if text then
          local width = (find(flags, "-", 1, true) and "-" or "") .. match(flags, "^[-+ #0]*(%d*)")
          values[index] = text
          pieces[#pieces + 1], copied = sub(form, copied + 1, at) .. width .. "s", last
        end
      end
    end
    at = find(form, "%", last + 1, true)
  end
  local text = format(concat(pieces) .. sub(form, copied + 1), unpack(values, 1, values.n))
  budget.charge_bytes(#text)
  return text
end

--- A C `long` has four bytes on Windows. Here it has eight, as a Lua integer has.
local function layout(form, name)
  form = check.string(form, 1, name)
  budget.charge(#form * 2)
  return (gsub(form, "[lL]", { l = "j", L = "J" }))
end

local NAN = string.unpack(">d", "\x7f\xf8\0\0\0\0\0\0")

function formats.pack(form, ...)
  local values = pack(...)
  for index = 1, values.n do
    if values[index] ~= values[index] then
      values[index] = NAN -- Its sign is the processor's choice.
    end
  end
  priced.pay(...)
  local text = string.pack(layout(form, "pack"), unpack(values, 1, values.n))
  budget.scan(#text)
  return text
end

function formats.packsize(form)
  return string.packsize(layout(form, "packsize"))
end

function formats.unpack(form, text, from)
  form, text = layout(form, "unpack"), check.string(text, 2, "unpack")
  from = check.integer(from, 3, "unpack", 1)
  local values = pack(string.unpack(form, text, from))
  budget.copy(values[values.n] - (from < 0 and math.max(#text + from, 0) or from))
  return unpack(values, 1, values.n)
end

return formats

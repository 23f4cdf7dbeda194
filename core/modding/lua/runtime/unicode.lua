-- The `utf8` library. Each function pays for the stretch of text that it goes through.
local use = ...
local budget, check, priced = use("budget"), use("check"), use("priced")
local charge, integer, scan = budget.charge, check.integer, budget.scan

local library = { charpattern = utf8.charpattern, char = priced.any("char", utf8.char) }

function library.len(text, first, last, lax)
  text = check.string(text, 1, "len")
  first, last = integer(first, 2, "len", 1), integer(last, 3, "len", -1)
  scan(check.span(text, first, last))
  return utf8.len(text, first, last, lax)
end

function library.codepoint(text, first, last, lax)
  text, first = check.string(text, 1, "codepoint"), integer(first, 2, "codepoint", 1)
  last = integer(last, 3, "codepoint", first)
  charge(check.span(text, first, last))
  return utf8.codepoint(text, first, last, lax)
end

function library.offset(text, count, from)
  text, count = check.string(text, 1, "offset"), integer(count, 2, "offset")
  from = integer(from, 3, "offset", count >= 0 and 1 or #text + 1)
  local found = utf8.offset(text, count, from)
  from = from < 0 and #text + from + 1 or from
  scan(math.abs((found or count > 0 and #text or 0) - from))
  return found
end

function library.codes(text, lax)
  local advance, subject, start = utf8.codes(check.string(text, 1, "codes"), lax)
  local function step(walked, from)
    priced.pay(from)
    local at, code = advance(walked, from)
    scan((at or #check.string(walked, 1, "for iterator")) - (math.tointeger(from) or 0))
    if at then
      return at, code
    end
  end
  return step, subject, start
end

return library

-- From the encodings of the language to UTF-8, as strictly as Python.
local text = {}

function text.character(code)
  if code < 0x80 then return string.char(code) end
  local tail, room = "", 0x40
  repeat
    tail, code, room = string.char(0x80 + code % 0x40) .. tail, math.floor(code / 0x40), room / 2
  until code < room
  return string.char(0x100 - 2 * room + code) .. tail
end

-- Each reader gives the code point at an index and its size, or nothing.
local function units(size, little, most)
  return function(data, at)
    if at + size - 1 > #data then return end
    local code = 0
    for i = 0, size - 1 do code = code * 256 + data:byte(at + (little and size - 1 - i or i)) end
    if code <= most then return code, size end
  end
end

local function utf16(little)
  local unit = units(2, little, 0xffff)
  return function(data, at)
    local high, low = unit(data, at), unit(data, at + 2)
    if high and low and high >= 0xd800 and high < 0xdc00 and low >= 0xdc00 and low < 0xe000 then
      return 0x10000 + (high - 0xd800) * 0x400 + low - 0xdc00, 4
    end
    return high, 2
  end
end

local function utf8(data, at)
  local lead = data:byte(at)
  if lead < 0x80 then return lead, 1 end
  local size = lead < 0xe0 and 2 or lead < 0xf0 and 3 or 4
  local code = lead % 2 ^ (7 - size)
  for i = 1, size - 1 do code = code * 0x40 + (data:byte(at + i) or 0) % 0x40 end
  -- Writing it again shows up overlong forms and stray bytes.
  if code <= 0x10ffff and text.character(code) == data:sub(at, at + size - 1) then return code, size end
end

local readers = {
  ["ascii"] = units(1, false, 0x7f),
  ["latin-1"] = units(1, false, 0xff),
  ["utf-8"] = utf8,
  ["utf-16le"] = utf16(true),
  ["utf-16be"] = utf16(false),
  ["utf-32le"] = units(4, true, 0x10ffff),
  ["utf-32be"] = units(4, false, 0x10ffff),
}

-- `codes` has two bytes for each byte's character.
local function code_page(codes)
  return function(data, at)
    local high, low = codes:byte(2 * data:byte(at) + 1, 2 * data:byte(at) + 2)
    if high * 256 + low ~= 0xfffd then return high * 256 + low, 1 end
  end
end

-- The text, or nil and the offset of the first byte that is none. A bad byte that is kept reads as \xe9.
function text.decode(data, encoding, codes, keeps_invalid)
  local read, characters, at = codes and code_page(codes) or readers[encoding], {}, 1
  if not codes and not encoding:find("^utf%-[13]") and not data:find("[\128-\255]") then return data end
  while at <= #data do
    local code, size = read(data, at)
    if code and (code < 0xd800 or code >= 0xe000) then
      characters[#characters + 1], at = text.character(code), at + size
    elseif keeps_invalid then
      characters[#characters + 1], at = ("\\x%02x"):format(data:byte(at)), at + 1
    else
      return nil, at - 1
    end
  end
  return table.concat(characters)
end

-- At most `size` bytes of it, cut between characters.
function text.shortened(value, size)
  if #value <= size then return value end
  return value:sub(1, size + 1):gsub("[^\128-\191][\128-\191]*$", "") .. "…"
end

local function steers_the_display(code)
  return code < 0x20 or (code >= 0x7f and code < 0xa0) or code == 0x61c or code == 0x200e or code == 0x200f
    or (code >= 0x2028 and code <= 0x202e) or (code >= 0x2066 and code <= 0x2069)
end

local escapes = {["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ["\\"] = "\\\\", ['"'] = '\\"'}

function text.printable(value)
  return (value:gsub(".[\128-\191]*", function(character)
    local code = utf8(character, 1)
    return escapes[character] or (steers_the_display(code) and ("\\u%04x"):format(code))
  end))
end

return text

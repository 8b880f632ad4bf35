-- Values as people want to see them.
local labels = {}

local LONGEST_VALUE, LONGEST_IN_SUMMARY, LONGEST_SUMMARY, LONGEST_QUOTE = 150, 40, 160, 32

local function hex(bytes, separator)
  local pairs_of_digits = {}
  for i = 1, #bytes do pairs_of_digits[i] = ("%02x"):format(bytes:byte(i)) end
  return table.concat(pairs_of_digits, separator)
end

local addresses = {
  ipv4 = {size = 4, write = function(bytes) return table.concat({bytes:byte(1, 4)}, ".") end},
  ipv6 = {size = 16, write = function(bytes) return (hex(bytes):gsub("....", "%0:", 7)) end},
  mac = {size = 6, write = function(bytes) return hex(bytes, ":") end},
  uuid = {size = 16, write = function(bytes)
    return (hex(bytes):gsub("^(........)(....)(....)(....)", "%1-%2-%3-%4-"))
  end},
}

-- An integer or bytes as the address that its type says it is, if it has the size of one.
function labels.address(value, type)
  local form = addresses[type.display]
  local bytes = form and type.bits and integers.to_bytes(value, math.ceil(type.bits / 8)) or value
  return form and #bytes == form.size and form.write(bytes) or nil
end

local function real(value)
  if value ~= value then return "NaN" end
  for digits = 15, 16 do
    local written = ("%." .. digits .. "g"):format(value)
    if tonumber(written) == value then return written end
  end
  return ("%.17g"):format(value)
end

local function is_between(n, least, most)
  return type(n) == "number" and n >= least and n <= most
end

local function integer(n, type)
  local decimal = integers.decimal(n)
  if type.display == "hex" and not integers.less(n, 0) then
    return "0x" .. hex(integers.to_bytes(n, math.ceil(type.bits / 8)))
  elseif type.display == "char" and is_between(n, 0, 0x10ffff) and not is_between(n, 0xd800, 0xdfff) then
    return "'" .. text.printable(text.character(n)) .. "'"
  elseif type.display == "char" and integers.less(0x10ffff, n) then -- several, such as 'IHDR'
    local characters = text.decode(integers.to_bytes(n, 8):gsub("^%z+", ""), "ascii")
    return characters and "'" .. text.printable(characters) .. "'" or decimal
  elseif type.display == "time" and is_between(integers.add(n, type.epoch or 0), 0, 32503680000) then
    return os.date("!%Y-%m-%dT%H:%M:%SZ", n + (type.epoch or 0))
  end
  return labels.address(n, type) or decimal
end

local function named(n, names, type)
  local found, rest = {}, n
  for _, value in ipairs(names) do
    if not names.is_set and value.number == n then return value.name end
    if names.is_set and integers.band(rest, value.number) ~= 0 then
      found[#found + 1], rest = value.name, integers.bxor(rest, value.number)
    end
  end
  if not names.is_set then return integer(n, type) end
  if rest ~= 0 then found[#found + 1] = "0x" .. hex(integers.to_bytes(rest, math.ceil(type.bits / 8))) end
  return found[1] and table.concat(found, "|") or "0"
end

local function name_of_real(x, type)
  for _, value in ipairs(protocol.names[type.names] or {}) do
    if value.number == x then return value.name end
  end
end

function labels.value(value, type, longest)
  longest = longest or LONGEST_VALUE
  if type[1] == "text" then return '"' .. text.printable(text.shortened(value, longest)) .. '"' end
  if type[1] == "bytes" then
    local reads_as_text = (type.display or "char") == "char" and not value:find("[^ -~]")
    if reads_as_text then return 'b"' .. text.printable(text.shortened(value, longest)) .. '"' end
    return labels.address(value, type) or "<" .. text.shortened(hex(value:sub(1, longest)), longest) .. ">"
  end
  if type[1] == "real" then return name_of_real(value, type) or real(value) end
  if type[1] == "boolean" then return value == 0 and "false" or "true" end
  return type.names and named(value, protocol.names[type.names], type) or integer(value, type)
end

local function brief(node)
  if node.is_null then return "null" end
  if node.value then return labels.value(node.value, node.member.type, LONGEST_IN_SUMMARY) end
  if node.count then return "[" .. integers.decimal(node.count) .. "]" end
  return node.case
end

-- The members inside a node that a user gives and gets, on one line. Never a secret.
-- The frame's come last, since a long header would fill the line.
function labels.summary(node)
  local parts, of_frame = {}, {}
  for _, child in ipairs(node) do
    local member = child.member
    local shown = member.is_given and not child.is_secret and child.stop and brief(child)
    if shown then table.insert(member.in_frame and of_frame or parts, member.name .. "=" .. shown) end
  end
  for _, part in ipairs(of_frame) do table.insert(parts, part) end
  return text.shortened(table.concat(parts, " "), LONGEST_SUMMARY)
end

-- What follows a node's name in the tree.
function labels.detail(node)
  local type = node.member.type
  if node.is_null then return "null" end
  if node.count then return integers.decimal(node.count) .. (node.count == 1 and " item" or " items") end
  if node.case then return node.case .. " " .. labels.summary(node) end
  if not node.value then return node.is_record and labels.summary(node) or "" end
  local unit = type.unit and " " .. type.unit or ""
  local shown = labels.value(node.value, type)
  local hides_number = type.names or type.display == "char" or type.display == "time"
  local write = type[1] == "real" and real or type[1] == "integer" and integers.decimal
  local number = hides_number and write and write(node.value)
  return number and number ~= shown and shown .. " (" .. number .. unit .. ")" or shown .. unit
end

local function quoted(value)
  local start, more = value:sub(1, LONGEST_QUOTE), #value > LONGEST_QUOTE and "…" or ""
  return start:find("[^ -~]") and hex(start, " ") .. more or "'" .. start .. more .. "'"
end

local function shown_in_fault(value, in_hex)
  local n = value[1]
  if value.kind then return value.kind == "words" and text.printable(n) or quoted(n) end
  if not in_hex or integers.less(n, 0) then return integers.decimal(n) end
  return "0x" .. hex(integers.to_bytes(n, 8)):gsub("^0+(.)", "%1")
end

-- In the words of the Python codec. A fault that may quote a secret loses all but the description's words.
function labels.fault(fault, shows_secrets)
  local hides = fault.is_secret and not shows_secrets and not protocol.reveals_nothing[fault.code]
  local count = 0
  local reason = protocol.wording[fault.code]:gsub("{}", function()
    count = count + 1
    local value = fault.values[count]
    return hides and value.kind ~= "words" and "<secret>" or shown_in_fault(value, fault.values.in_hex)
  end)
  reason = reason:gsub("%f[%d]1 bytes", "1 byte"):gsub("%f[%d]1 items", "1 item")
  return fault.path == "" and reason or text.printable(fault.path) .. ": " .. reason
end

return labels

-- Takes frames out of their envelopes, as the plan's classes say. Each gives a piece: see `cutting`.
local envelopes = {}

local function uncobs(data)
  local parts, at = {}, 1
  while at <= #data do
    local code = data:byte(at)
    parts[#parts + 1] = data:sub(at + 1, at + code - 1)
    at = at + code
    if code < 255 and at <= #data then parts[#parts + 1] = "\0" end
  end
  return at == #data + 1 and table.concat(parts) or nil
end

-- `bytes` gives the byte for each code.
local function unescape(data, escape, bytes)
  local parts, from = {}, 1
  while true do
    local at = data:find(escape, from, true)
    parts[#parts + 1] = data:sub(from, at and at - 1)
    if not at then return table.concat(parts) end
    local byte = bytes[data:byte(at + 1)]
    if not byte then return nil end
    parts[#parts + 1], from = string.char(byte), at + 2
  end
end

function envelopes.prefixed(envelope, data, pos)
  local lead = envelope.prefix
  if #data < pos + lead then return {} end
  local size = integers.from_bytes(data:sub(pos + 1, pos + lead), envelope.little, 0, 8 * lead, false)
  return {size = lead + size, lead = lead}
end

function envelopes.delimited(envelope, data, pos, max_size, side)
  local start, found = envelope.start, data:find(envelope.stop, pos + 1, true)
  local stop = found or #data
  if start then
    local last = data:sub(pos + 1, stop):reverse():find(start, 1, true)
    if not last or stop - last > pos then return {noise = stop - pos - (last or 0)} end
    side.is_lost = false
  end
  if side.is_lost or (not found and stop - pos > 2 * max_size + 2) then
    side.is_lost = not found
    return {noise = stop - pos}
  end
  if not found then return {} end
  local plain = data:sub(pos + (start and 2 or 1), stop - 1)
  if plain == "" then return {gap = stop - pos} end
  if envelope.cobs then plain = uncobs(plain) end
  if envelope.escape then plain = unescape(plain, envelope.escape, envelope.bytes) end
  if not plain or #plain > max_size then return {noise = stop - pos} end
  return {size = stop - pos, plain = plain}
end

return envelopes

-- Searching and converting strings of bytes. Positions count from 0, as the plan's do.
local bytes = {}

-- The first position of a pattern between `start` and `stop`, at a multiple of `unit` from `start`, or -1.
function bytes.find(data, pattern, start, stop, unit)
  local found = start
  repeat
    found = data:find(pattern, found + 1, true)
  until not found or found > stop or (found - 1 - start) % unit == 0
  return found and found - 1 + #pattern <= stop and found - 1 or -1
end

function bytes.before(data, pattern, unit)
  local found = bytes.find(data, pattern, 0, #data, unit)
  return found < 0 and data or data:sub(1, found)
end

function bytes.starts_with(data, start)
  return data:sub(1, #start) == start
end

local FRACTION_BITS = {[2] = 10, [4] = 23, [8] = 52}

function bytes.float(data, little)
  local bits, fraction_bits = 8 * #data, FRACTION_BITS[#data]
  local function part(shift, width) return integers.from_bytes(data, little, shift, width) end
  local exponent_bits = bits - 1 - fraction_bits
  local fraction, exponent = part(0, fraction_bits) / 2 ^ fraction_bits, part(fraction_bits, exponent_bits)
  local bias, sign = 2 ^ (exponent_bits - 1) - 1, 1 - 2 * part(bits - 1, 1)
  if exponent == 2 * bias + 1 then return fraction == 0 and sign * math.huge or 0 / 0 end
  return sign * (exponent == 0 and fraction or 1 + fraction) * 2 ^ (math.max(exponent, 1) - bias)
end

return bytes

-- The two kinds of arithmetic that all checksums are made of.
local checksums = {}

-- A function of a byte, as a table that fills itself.
local function remembered(work_out)
  return setmetatable({}, {__index = function(known, key)
    known[key] = work_out(key)
    return known[key]
  end})
end

local xor = remembered(function(a) return remembered(function(b) return integers.bxor(a, b) end) end)
checksums.xor = xor

local mirrored = remembered(function(byte)
  local result = 0
  for _ = 1, 8 do result, byte = result * 2 + byte % 2, math.floor(byte / 2) end
  return result
end)

-- Of big-endian words. If `running`, the sum of the sums after each word.
function checksums.sum(data, modulus, size, running)
  local sum, sum_of_sums = 0, 0
  data = data .. ("\0"):rep(-#data % size)
  for i = 1, #data, size do
    sum = integers.add(sum, integers.from_bytes(data:sub(i, i + size - 1), false, 0, 8 * size))
    if running then sum_of_sums = integers.add(sum_of_sums, sum) end
  end
  return integers.remainder(running and sum_of_sums or sum, modulus)
end

-- The register is a list of bytes, high first, with the CRC at its high end. So any width works alike.
local function crc(model)
  local size = math.ceil(model.width / 8)
  local spare = 8 * size - model.width
  local function aligned(n) return integers.multiply(n, 2 ^ spare) end
  local function register_of(n) return {integers.to_bytes(n, size):byte(1, size)} end
  local steps = remembered(function(byte)
    local n = integers.multiply(byte, integers.power_of_two(8 * size - 8))
    for _ = 1, 8 do
      local overflow, rest = integers.divide(integers.multiply(n, 2), integers.power_of_two(8 * size))
      n = overflow == 0 and rest or integers.bxor(rest, aligned(model.poly))
    end
    return register_of(n)
  end)
  return function(data)
    local register = register_of(aligned(model.init))
    for i = 1, #data do
      local step = steps[xor[register[1]][model.refin and mirrored[data:byte(i)] or data:byte(i)]]
      for j = 1, size do register[j] = xor[register[j + 1] or 0][step[j]] end
    end
    for j = 1, model.refout and size or 0 do register[j] = mirrored[register[j]] end
    local bytes = string.char(table.unpack(register))
    local result = integers.from_bytes(bytes, model.refout, model.refout and 0 or spare, model.width)
    return integers.bxor(result, model.xorout)
  end
end

local crcs = {}

function checksums.crc(data, model)
  local key = table.concat(
    {model.width, model.poly, model.init, model.xorout, tostring(model.refin), tostring(model.refout)}, " ")
  crcs[key] = crcs[key] or crc(model)
  return crcs[key](data)
end

return checksums

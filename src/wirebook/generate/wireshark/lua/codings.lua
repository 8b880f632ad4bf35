-- From coded bytes to plain ones, or nil if they are not of that coding.
-- Wireshark's own inflater is no use here: it takes damaged streams, and has no limit.
local codings = {}

local function joined(list, count)
  local parts = {}
  for i = 1, count, 4096 do parts[#parts + 1] = string.char(table.unpack(list, i, math.min(i + 4095, count))) end
  return table.concat(parts)
end

function codings.zeros(data, size)
  return data .. ("\0"):rep(size - #data)
end

function codings.xor(data, key)
  local plain = {}
  for i = 1, #data do plain[i] = checksums.xor[key:byte((i - 1) % #key + 1)][data:byte(i)] end
  return joined(plain, #data)
end

-- RFC 1951 from here on. A Huffman code is how many codes have each length, and the symbols in their order.
local function huffman(lengths, first, count, may_be_sparse)
  local code, unused = {symbols = {}}, 1
  for length = 1, 15 do
    code[length] = 0
    for symbol = 0, count - 1 do
      if lengths[first + symbol] == length then
        code[length] = code[length] + 1
        table.insert(code.symbols, symbol)
      end
    end
    unused = 2 * unused - code[length]
    assert(unused >= 0)
  end
  assert(unused == 0 or (may_be_sparse and #code.symbols == code[1]))
  return code
end

local function next_bits(input, count)
  local n = 0
  for i = 0, count - 1 do
    n = n + math.floor(input.data:byte(math.floor(input.at / 8) + 1) / 2 ^ (input.at % 8)) % 2 * 2 ^ i
    input.at = input.at + 1
  end
  return n
end

local function next_symbol(input, code)
  local rank, passed = 0, 0
  for length = 1, 15 do
    rank = 2 * rank + next_bits(input, 1)
    if rank < code[length] then return code.symbols[passed + rank + 1] end
    rank, passed = rank - code[length], passed + code[length]
  end
  error("no such code")
end

local function fixed_codes()
  local lengths = {}
  for i = 0, 319 do lengths[i] = i < 144 and 8 or i < 256 and 9 or i < 280 and 7 or i < 288 and 8 or 5 end
  return {huffman(lengths, 0, 288), huffman(lengths, 288, 32)}
end

local FIXED = fixed_codes()
local LENGTH_ORDER = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

local function own_codes(input)
  local literals, distances, lengths = next_bits(input, 5) + 257, next_bits(input, 5) + 1, {}
  assert(literals <= 286 and distances <= 30)
  for i = 1, next_bits(input, 4) + 4 do lengths[LENGTH_ORDER[i]] = next_bits(input, 3) end
  local code, count = huffman(lengths, 0, 19), 0
  lengths = {}
  while count < literals + distances do
    local length, times = next_symbol(input, code), 1
    if length == 16 then length, times = assert(lengths[count - 1]), 3 + next_bits(input, 2)
    elseif length == 17 then length, times = 0, 3 + next_bits(input, 3)
    elseif length == 18 then length, times = 0, 11 + next_bits(input, 7) end
    for _ = 1, times do lengths[count], count = length, count + 1 end
  end
  assert(count == literals + distances and lengths[256] > 0)
  return {huffman(lengths, 0, literals, true), huffman(lengths, literals, distances, true)}
end

-- Lengths and distances come in groups of `step` symbols, each with one more extra bit than the last.
local function amount(input, symbol, step)
  local extra = math.max(0, math.floor(symbol / step) - 1)
  return (symbol - step * extra) * 2 ^ extra + next_bits(input, extra)
end

local function compressed_block(input, out, codes, most)
  while #out <= most do
    local symbol = next_symbol(input, codes[1])
    if symbol == 256 then return end
    if symbol < 256 then
      out[#out + 1] = symbol
    else
      assert(symbol < 286)
      local length = symbol == 285 and 258 or 3 + amount(input, symbol - 257, 4)
      symbol = next_symbol(input, codes[2])
      local distance = 1 + amount(input, symbol, 2)
      assert(symbol < 30 and distance <= #out)
      for at = #out + 1, #out + length do out[at] = out[at - distance] end
    end
  end
end

local function stored_block(input, out)
  input.at = math.ceil(input.at / 8) * 8
  local size = next_bits(input, 16)
  assert(size + next_bits(input, 16) == 0xffff)
  for _ = 1, size do out[#out + 1] = next_bits(input, 8) end
end

-- Also gives the bytes behind the stream, unless it stopped at more than `most` bytes.
local function inflate(data, most)
  local input, out = {data = data, at = 0}, {}
  repeat
    local is_last, kind = next_bits(input, 1) == 1, next_bits(input, 2)
    assert(kind < 3)
    if kind == 0 then
      stored_block(input, out)
    else
      compressed_block(input, out, kind == 1 and FIXED or own_codes(input), most)
    end
  until is_last or #out > most
  return joined(out, #out), #out <= most and data:sub(math.ceil(input.at / 8) + 1) or nil
end

function codings.deflate(data, most)
  local is_fine, plain, rest = pcall(inflate, data, most)
  return is_fine and (not rest or rest == "") and plain or nil
end

-- RFC 1950: two bytes of header, and Adler-32 at the end.
function codings.zlib(data, most)
  local method, flags = data:byte(1, 2)
  if not flags or method % 16 ~= 8 or method >= 128 or (method * 256 + flags) % 31 ~= 0 or flags % 64 >= 32 then
    return nil
  end
  local is_fine, plain, rest = pcall(inflate, data:sub(3), most)
  if not (is_fine and rest) then return is_fine and plain or nil end
  local second = (checksums.sum(plain, 65521, 1, true) + #plain) % 65521
  return rest == integers.to_bytes(second * 65536 + (checksums.sum(plain, 65521, 1) + 1) % 65521, 4) and plain or nil
end

return codings

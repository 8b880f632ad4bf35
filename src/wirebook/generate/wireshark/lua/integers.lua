-- Integers of any size with Python's meaning, alike on Lua 5.2 (only doubles) and 5.4 (no bit32).
-- One between -2^53 and 2^53 is a number. Any other is a string: its shortest two's complement, high byte
-- first. So == compares them, and they can be keys.
local integers = {}

local EXACT = 2 ^ 53
local floor = math.floor

local function is_negative(n)
  if type(n) == "number" then return n < 0 end
  return n:byte(1) >= 128
end

local function width(n)
  return type(n) == "number" and 7 or #n
end

-- The lowest `count` bytes of the two's complement, low byte first.
local function digits(n, count)
  local list, sign = {}, is_negative(n) and 255 or 0
  for i = 1, count do
    if type(n) == "number" then
      list[i], n = n % 256, floor(n / 256)
    else
      list[i] = i <= #n and n:byte(-i) or sign
    end
  end
  return list
end

local function from_digits(list)
  local count = #list
  while count > 1 and list[count] == (list[count - 1] >= 128 and 255 or 0) do count = count - 1 end
  local n = list[count] >= 128 and -1.0 or 0.0
  for i = count, 1, -1 do n = n * 256 + list[i] end
  if -EXACT < n and n < EXACT then return n end
  local chars = {}
  for i = 1, count do chars[i] = string.char(list[count + 1 - i]) end
  return table.concat(chars)
end

local function carried(list)
  local carry = 0
  for i = 1, #list do
    carry = carry + list[i]
    list[i], carry = carry % 256, floor(carry / 256)
  end
  return from_digits(list)
end

local function both_small(a, b)
  return type(a) == "number" and type(b) == "number"
end

local function sum(a, b, sign)
  if both_small(a, b) and math.abs(a + sign * b) < EXACT then return a + sign * b end
  local count = math.max(width(a), width(b)) + 1
  local x, y = digits(a, count), digits(b, count)
  for i = 1, count do x[i] = x[i] + sign * y[i] end
  return carried(x)
end

function integers.add(a, b) return sum(a, b, 1) end
function integers.subtract(a, b) return sum(a, b, -1) end

function integers.multiply(a, b)
  if both_small(a, b) and math.abs(1.0 * a * b) < EXACT then return a * b + 0 end -- + 0 makes -0 plain
  local count = width(a) + width(b)
  local x, y, product = digits(a, count), digits(b, count), {}
  for i = 1, count do
    product[i] = 0
    for j = 1, i do product[i] = product[i] + x[j] * y[i + 1 - j] end
  end
  return carried(product)
end

function integers.less(a, b)
  if both_small(a, b) then return a < b end
  return is_negative(sum(a, b, -1))
end

local add, subtract, multiply, less = integers.add, integers.subtract, integers.multiply, integers.less

function integers.power_of_two(exponent)
  return exponent < 53 and 2 ^ exponent or multiply(2 ^ 52, integers.power_of_two(exponent - 52))
end

-- The quotient, rounded down, and the remainder, which has the sign of b.
function integers.divide(a, b)
  if both_small(a, b) and math.abs(a) + math.abs(b) < EXACT then
    local quotient = floor(a / b) + 0
    return quotient, a - quotient * b
  elseif is_negative(b) then
    local quotient, remainder = integers.divide(subtract(0, a), subtract(0, b))
    return quotient, subtract(0, remainder)
  elseif is_negative(a) then
    local quotient, remainder = integers.divide(subtract(-1, a), b)
    return subtract(-1, quotient), subtract(subtract(b, 1), remainder)
  end
  -- Long division in base 256. Floats guess each digit to within one.
  local list, remainder, scale = digits(a, width(a)), 0, math.max(0, width(b) - 8)
  for i = #list, 1, -1 do
    remainder = add(multiply(remainder, 256), list[i])
    list[i] = math.max(0, floor(integers.approximate(remainder, scale) / integers.approximate(b, scale)) - 1)
    remainder = subtract(remainder, multiply(list[i], b))
    while not less(remainder, b) do list[i], remainder = list[i] + 1, subtract(remainder, b) end
  end
  return from_digits(list), remainder
end

function integers.quotient(a, b) return (integers.divide(a, b)) end
function integers.remainder(a, b) return select(2, integers.divide(a, b)) end
function integers.shift_left(a, count) return multiply(a, integers.power_of_two(count)) end
function integers.shift_right(a, count) return integers.quotient(a, integers.power_of_two(count)) end
function integers.unless_zero(n) return n ~= 0 and n or nil end

function integers.is_among(n, choices)
  for _, choice in ipairs(choices) do
    if choice == n then return true end
  end
  return false
end

-- About n / 256^scale, as a float.
function integers.approximate(n, scale)
  if type(n) == "number" then return n / 256 ^ (scale or 0) end
  local value = is_negative(n) and -1.0 or 0.0
  for i = 1, #n - (scale or 0) do value = value * 256 + n:byte(i) end
  return value
end

-- `keeps[1 + k]` is the result where k of the two bits are set.
local function bitwise(keeps)
  local function apply(a, b)
    if not both_small(a, b) then
      local count = math.max(width(a), width(b))
      local x, y = digits(a, count), digits(b, count)
      for i = 1, count do x[i] = apply(x[i], y[i]) end
      return from_digits(x)
    end
    local result, bit = 0, 1
    while a > 0 or a < -1 or b > 0 or b < -1 do
      result = result + bit * keeps[1 + a % 2 + b % 2]
      a, b, bit = floor(a / 2), floor(b / 2), bit * 2
    end
    result = result - bit * keeps[1 - a - b]
    return result == -EXACT and subtract(1 - EXACT, 1) or result
  end
  return apply
end

integers.band, integers.bor, integers.bxor = bitwise({0, 0, 1}), bitwise({0, 1, 1}), bitwise({0, 1, 0})

-- `bits` bits of some bytes, from bit `shift` up, where the bytes are one number of the given order.
function integers.from_bytes(bytes, little, shift, bits, signed)
  if #bytes <= 6 then -- the usual case, where a float holds it all
    local n = 0
    for i = 1, #bytes do n = n * 256 + bytes:byte(little and -i or i) end
    n = floor(n / 2 ^ shift) % 2 ^ bits
    return signed and n >= 2 ^ (bits - 1) and n - 2 ^ bits or n
  end
  local list, first, skip = {}, floor(shift / 8), 2 ^ (shift % 8)
  local function byte(i) return i <= #bytes and bytes:byte(little and i or -i) or 0 end
  local count = math.ceil(bits / 8)
  for i = 1, count do list[i] = floor((byte(first + i) + 256 * byte(first + i + 1)) / skip) % 256 end
  local top = 2 ^ (bits - 8 * (count - 1))
  list[count], list[count + 1] = list[count] % top, 0
  if signed and list[count] >= top / 2 then list[count], list[count + 1] = list[count] + 256 - top, 255 end
  return from_digits(list)
end

-- The lowest `count` bytes, high byte first.
function integers.to_bytes(n, count)
  return string.char(table.unpack(digits(n, count))):reverse()
end

-- The low and the high 32 bits.
function integers.halves(n)
  local bytes = integers.to_bytes(n, 8)
  return integers.from_bytes(bytes, false, 0, 32), integers.from_bytes(bytes, false, 32, 32)
end

function integers.decimal(n)
  if type(n) == "number" then return ("%.0f"):format(n + 0) end
  if is_negative(n) then return "-" .. integers.decimal(subtract(0, n)) end
  local high, low = integers.divide(n, 1e12)
  return integers.decimal(high) .. ("%012.0f"):format(low)
end

-- The float nearest to a / b, for positive b.
function integers.ratio(a, b)
  if both_small(a, b) then return a / b end
  if a == 0 then return 0.0 end
  if is_negative(a) then return -integers.ratio(subtract(0, a), b) end
  -- Take some 66 bits of the quotient, and one that says if more follow. One addition then rounds them.
  local shift = 66 - floor(math.log(integers.approximate(a) / integers.approximate(b), 2))
  local up, down = integers.power_of_two(math.max(shift, 0)), integers.power_of_two(math.max(-shift, 0))
  local quotient, remainder = integers.divide(multiply(a, up), multiply(b, down))
  local high, low = integers.divide(quotient, 2 ^ 32)
  return (high * 2 ^ 32 + (remainder == 0 and low or low + 0.5)) / 2 ^ shift
end

-- The integer nearest to a float, or the even one of two.
function integers.rounded(x)
  if math.abs(x) >= EXACT then return multiply(integers.rounded(x / 2), 2) end
  local below = floor(x) + 0
  local rest = x - below
  return (rest > 0.5 or (rest == 0.5 and below % 2 == 1)) and below + 1 or below
end

-- Between a float on the wire and its value, and from a value to its integer: as runtime/scales.py has it.
function integers.scaled(x, times, plus, over)
  return (plus == 0 and x * times or x * times + plus) / over
end

function integers.unscaled(x, times, plus, over)
  return integers.rounded((x * over - plus) / times)
end

return integers

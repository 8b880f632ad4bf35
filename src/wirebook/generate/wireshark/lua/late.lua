-- A connection whose start the capture misses: which states it may be in, and what a segment says for each.
-- It knows nothing of Wireshark.
local late = {}

local MAX_FIRST_FRAME = 64 * 1024 -- Bytes from the middle of a frame often claim a huge size.

local function trimmed(words) return words:match("^%s*(.-)%s*$") end

local function find(list, is_wanted)
  for n, item in ipairs(list) do
    if is_wanted(item) then return n, item end
  end
end

local function number_of(variable, words)
  local _, named = find(variable.names, function(each) return each[1] == words end)
  local number = named and named[2] or tonumber(words)
  if not named and not (number and number % 1 == 0 and math.abs(number) < 2 ^ 52) then return nil end
  return not integers.less(number, variable.least) and not integers.less(variable.most, number) and number or nil
end

-- What the user's preferences fix of a state, by its slots. Or nil, and what is wrong with them.
local function given_slots(phase, remember)
  local slots = {}
  if trimmed(phase) ~= "" then
    local n = find(protocol.phases, function(name) return name == trimmed(phase) end)
    if not n then return nil, "there is no phase " .. phase end
    slots[1], slots[2] = n - 1, n - 1
  end
  for setting in remember:gmatch("[^,%s][^,]*") do
    local name, words = setting:match("^(.*)=(.*)$")
    local n, variable = find(protocol.variables, function(each) return name and each.name == trimmed(name) end)
    local number = n and number_of(variable, trimmed(words))
    if not number then return nil, setting .. " is no variable with a value that it can have" end
    slots[n + 2] = number
  end
  return slots
end

local function distinct(list)
  local found, seen = {}, {}
  for _, state in ipairs(list) do
    local key = table.concat(state, " ")
    if not seen[key] then found[#found + 1], seen[key] = state, true end
  end
  return found
end

-- The states that agree with the preferences, the default first. Or nil, and what is wrong with them.
function late.states(phase, remember)
  local slots, complaint = given_slots(phase, remember)
  if not slots then return nil, complaint end
  local found = {}
  for n, state in ipairs(protocol.late_states) do
    found[n] = {}
    for slot, number in ipairs(state) do found[n][slot] = slots[slot] or number end
  end
  return distinct(found)
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b or (a ~= a and b ~= b) end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

local function read_alike(one, other)
  for n = 1, math.max(#one, #other) do
    local a, b = one[n] and one[n].decoded or {}, other[n] and other[n].decoded or {}
    if a.message ~= b.message or not same(a.record, b.record) then return false end
  end
  return true
end

local KNOWN, UNKNOWN, UNFINISHED = 3, 2, 1

-- How well the pieces of a buffer speak for a state, or nil if they rule it out.
local function rank(pieces, rest)
  local has_frames, has_unknown = false, false
  for _, piece in ipairs(pieces) do
    if piece.decoded then
      if piece.decoded.fault then return nil end
      has_frames, has_unknown = true, has_unknown or piece.decoded.message.is_unknown
    end
  end
  if rest and (rest.fault or has_unknown) then return nil end
  if has_frames then return has_unknown and UNKNOWN or KNOWN end
  return (rest and rest.size or 0) <= MAX_FIRST_FRAME and UNFINISHED or nil
end

-- `cut` gives, for a state, what `cut` in packets.lua does. Gives nil if no state fits. Otherwise gives the best
-- state, those that the connection may be in after the buffer, and whether they read it differently.
function late.weigh(doubts, cut)
  local best, fitting = 0, {}
  for _, state in ipairs(doubts) do
    local pieces, after, _, rest = cut(state)
    local own = rank(pieces, rest) or -1
    if own > best then best, fitting = own, {} end
    if own == best then fitting[#fitting + 1] = {state = state, after = after, pieces = pieces} end
  end
  if not fitting[1] then return nil end
  local afterwards, is_ambiguous = {}, false
  for n, each in ipairs(fitting) do
    afterwards[n], is_ambiguous = each.after, is_ambiguous or not read_alike(fitting[1].pieces, each.pieces)
  end
  return fitting[1].state, best == KNOWN and distinct(afterwards) or doubts, is_ambiguous
end

return late

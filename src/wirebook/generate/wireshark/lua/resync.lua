-- Finds frames among noise, by the rules of the plan's `Resync`. A dissector is not told that a capture ends, so
-- its time is always up (rule 5), and it keeps no bytes of earlier frames (rule 7).
local resync = {}

local WAITS = {}

-- The first place from `pos` on where a sync pattern starts, or the data ends inside one. `known` keeps where
-- each pattern was found, so that a rare one is not searched for again and again.
local function next_start(sync, data, pos, known)
  local best = sync[1] and #data or pos
  for _, pattern in ipairs(sync) do
    if not known[pattern] or known[pattern] < pos then
      known[pattern] = (data:find(pattern, pos + 1, true) or #data + 1) - 1
    end
    best = math.min(best, known[pattern])
    for at = math.max(pos, #data - #pattern + 1), best - 1 do
      if data:sub(at + 1) == pattern:sub(1, #data - at) then best = math.min(best, at) end
    end
  end
  return best
end

-- {size, decoded, is_good}, or WAITS, or nil if there is no candidate.
local function candidate(search, pos)
  local dispatch, side = search.dispatch, search.side
  local found = framing.measure(search.origin, search.state, search.data, pos)
  local is_in_debt = side.debt > protocol.limits.debt_in_frames * dispatch.max_size
  if found.fault or found.is_too_large then return nil end
  if found.size and is_in_debt and found.size > protocol.limits.small_frame then return nil end
  if not found.size or pos + found.size > #search.data then return WAITS end
  found.decoded = framing.decode(search.origin, search.state, search.data:sub(pos + 1, pos + found.size))
  local message = not found.decoded.fault and found.decoded.message
  found.is_good = message and (not message.is_unknown or dispatch.resync.checks_unknown)
  if not found.is_good then side.debt = side.debt + found.size end
  return found
end

-- Of the candidates that start after `pos` and before `stop`: where the first good one does, and whether any waits.
local function first_good(search, pos, stop)
  local known, waits = {}, false
  while true do
    pos = next_start(search.dispatch.resync.sync, search.data, pos + 1, known)
    if pos >= math.min(stop, #search.data) then return nil, waits end
    local found = candidate(search, pos)
    if found and found.is_good then return pos end
    waits = waits or found == WAITS
  end
end

-- Whether a sync pattern stands at `pos`, or WAITS.
local function is_boundary(sync, data, pos)
  for _, pattern in ipairs(sync) do
    local found = data:sub(pos + 1, pos + #pattern)
    if found == pattern:sub(1, #found) then return found == pattern or WAITS end
  end
  return false
end

-- The piece at `pos`, or else how far to skip.
local function examine(search, pos)
  local found, data = candidate(search, pos), search.data
  if not found then return nil, 1 end
  if found.is_good then return found end
  if found ~= WAITS then
    local stop = pos + found.size
    local may_be_bad = not search.side.is_lost or is_boundary(search.dispatch.resync.sync, data, stop)
    if not may_be_bad then return nil, 1 end
    local inner, waits = first_good(search, pos, stop)
    if inner then return nil, inner - pos end
    if not search.can_wait or not (waits or may_be_bad == WAITS) or first_good(search, stop - 1, #data) then
      return found
    end
    return {}
  end
  -- Without a sync pattern, bytes inside a frame that is still arriving may pass for a good one. Only a serial
  -- line is noisy enough to make that the smaller risk.
  local is_in_step = search.can_wait and not search.side.is_lost
  if is_in_step and not (protocol.is_serial or search.dispatch.resync.sync[1]) then return {} end
  local later = first_good(search, pos, #data)
  return not later and {} or nil, later and later - pos
end

-- The piece at `first`: see `cutting`. A search is {origin, state, dispatch, data, side, can_wait}.
function resync.next(search, first)
  local side, pos, known = search.side, first, {}
  while true do
    local start = next_start(search.dispatch.resync.sync, search.data, pos, known)
    local piece, skip = nil, start - pos
    if pos < #search.data and skip == 0 then piece, skip = examine(search, pos) end
    if pos > first and (piece or pos >= #search.data) then return {noise = pos - first} end
    side.debt = math.max(0, side.debt - protocol.limits.credit_per_byte * (skip or piece.size or 0))
    if piece then
      if piece.size then side.is_lost = piece.decoded.fault and not search.dispatch.resync.is_reliable end
      return piece
    end
    pos, side.is_lost = pos + skip, true
  end
end

return resync

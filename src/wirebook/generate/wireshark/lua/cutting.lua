-- Cuts a stream or a datagram into pieces. It knows nothing of Wireshark. A piece is one of:
--   {size}   a frame, which may pass the data's end. It may have a prefix of `lead` bytes, be `plain` once its
--            stuffing is undone, or be `decoded` already.
--   {noise}  this many bytes that are skipped
--   {gap}    this many delimiters with nothing between them
--   {fault}  no end can be found
--   {}       more bytes must come to tell. It may have the `search` that waits for them.
local cutting = {}

-- `side` is {is_lost, debt, search}, of the sender.
function cutting.in_stream(origin, state, data, pos, side, envelope, can_wait)
  local dispatch = framing.dispatch(origin, state)
  if envelope and envelope.prefix then return envelopes.prefixed(envelope, data, pos) end
  if envelope then return envelopes.delimited(envelope, data, pos, dispatch.max_size, side) end
  local rules = dispatch.resync
  if not rules or (rules.is_reliable and not side.is_lost) then
    local piece = framing.measure(origin, state, data, pos, side.search)
    side.search = nil
    if not (rules and piece.fault) then return piece end
    side.is_lost = true
  end
  local search = {origin = origin, state = state, dispatch = dispatch, data = data, side = side, can_wait = can_wait}
  return resync.next(search, pos)
end

-- The sizes of the frames in a datagram, by their offsets.
function cutting.datagram(origin, state, data)
  local dispatch, sizes, pos = framing.dispatch(origin, state), {}, 0
  while dispatch.measure and pos < #data do
    local found = framing.measure(origin, state, data, pos)
    if not found.size or found.is_too_large or pos + found.size > #data then break end
    sizes[pos], pos = found.size, pos + found.size
  end
  if pos < #data and not dispatch.resync then sizes, pos = {}, 0 end
  sizes[pos] = #data - pos
  return sizes
end

return cutting

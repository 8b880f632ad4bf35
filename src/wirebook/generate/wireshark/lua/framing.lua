-- Finds where a frame ends and which message it holds. It knows nothing of Wireshark.
local framing = {}

-- Gives what `work` returns, or nil and the fault that stopped it.
local function attempt(reader, work, ...)
  local is_fine, result = pcall(work, reader, ...)
  if is_fine then return result end
  if type(result) ~= "table" then error(result, 0) end
  return nil, result
end

local function dispatch_of(origin, state)
  return protocol.sides[origin][states.phase(state, origin)]
end

framing.dispatch = dispatch_of

local function claims(message, id)
  return not message.id or message.id == (message.mask and integers.band(id, message.mask) or id)
end

-- The messages that claim an id, in the order in which they are tried.
local function candidates(dispatch, state, id)
  local found = {}
  for _, message in ipairs(id and dispatch.by_id[id] or dispatch.others) do
    if claims(message, id) and states.allow(state, message) then found[#found + 1] = message end
  end
  return found
end

local function fault_of(code, ...)
  local values = {}
  for i, words in ipairs({...}) do values[i] = {words, kind = "words"} end
  return {code = code, path = "", offset = 0, values = values}
end

-- The first message that fits, or else the one that got furthest.
local function first_fit(dispatch, state, messages, data)
  local best
  for _, message in ipairs(messages) do
    local reader = Reader.new({data = data}, 0, dispatch.max_size, state)
    local record, fault = attempt(reader, message.read or function() end)
    local result = {message = message, reader = reader, record = record, fault = fault}
    if not fault then return result end
    if not best or fault.offset > best.fault.offset then best = result end
  end
  return best
end

-- A secret member can be hidden by itself only in a frame that fits its message. In any other, a secret may
-- stand anywhere: the capture may have begun late, or have missed a change of phase.
local function may_hold_a_stray_secret(origin, decoded, id)
  local message = decoded.message
  if not protocol.sends_secrets[origin] then return false end
  if not message or message.is_unknown or message.may_show_a_secret then return true end
  if not decoded.fault then return false end
  if protocol.is_serial then return true end -- even the id may be damaged
  for _, other in ipairs(protocol.messages) do
    if other.holds_secret and (not id or protocol.phases[1] or claims(other, id)) then return true end
  end
  return false
end

local function read_frame(dispatch, state, origin, data)
  local reader = Reader.new({data = data}, 0, dispatch.max_size, state)
  local id, fault = attempt(reader, function()
    reader:check_limit(#data)
    return dispatch.read_id and dispatch.read_id(reader)
  end)
  if fault then return {reader = reader, fault = fault} end
  local messages = candidates(dispatch, state, id)
  if #messages == 0 and not id then return {reader = reader, fault = fault_of("no_message", origin, " now")} end
  return first_fit(dispatch, state, #messages > 0 and messages or {dispatch.unknown}, data), id
end

local function hide(node)
  node.is_secret = true
  for _, child in ipairs(node) do hide(child) end
end

-- One whole frame, as {reader, message, record, fault}. An id that no message claims gives `unknown`.
function framing.decode(origin, state, data)
  local decoded, id = read_frame(dispatch_of(origin, state), state, origin, data)
  if may_hold_a_stray_secret(origin, decoded, id) then
    local in_body = false -- The trailer goes too: it may hold a checksum.
    for _, node in ipairs(decoded.reader.root) do
      in_body = in_body or not node.member.in_frame
      if in_body then hide(node) end
    end
    if decoded.fault and in_body then decoded.fault.is_secret = true end
  end
  return decoded
end

local function find_stop(origin, state, source, pos)
  local dispatch = dispatch_of(origin, state)
  local function scan(procedure)
    return attempt(Reader.new(source, pos, dispatch.max_size, state), procedure, pos)
  end
  if dispatch.measure then
    local size, fault = scan(dispatch.measure)
    -- A frame over the description's limit is a bad frame, whose end is known all the same.
    local said = fault and fault.code == "frame_too_large" and fault.values[1][1]
    if said and not integers.less(protocol.limits.frame_size, said) then return pos + said, fault end
    return size and pos + size, fault
  end
  if not dispatch.delimits_itself then return #source.data end
  local id, fault
  if dispatch.scan_id then id, fault = scan(dispatch.scan_id) end
  if fault then return nil, fault end
  local messages, first_stop = candidates(dispatch, state, id), nil
  if #messages == 0 and dispatch.unknown.scan then messages = {dispatch.unknown} end
  for _, message in ipairs(messages) do
    local stop, why = scan(message.scan)
    -- The text or checksum that a scan passes over may be what tells rivals apart.
    if stop and (#messages == 1 or not first_fit(dispatch, state, {message}, source.data:sub(pos + 1, stop)).fault) then
      return stop
    end
    first_stop, fault = first_stop or stop, fault or why
  end
  return first_stop, fault or fault_of("no_end", id and "with id " .. integers.decimal(id) or "of this side")
end

local function can_resume(search, state, data, pos)
  return search and search.pos == 0 and pos == 0 and search.state == state
    and data:sub(1, #search.source.data) == search.source.data
end

-- On a stream, of the frame at `pos`: {size}, which may pass the data's end; or {fault}; or {search} if more
-- bytes must come to tell. Given that search again, it goes on where it waited, so no byte is read twice.
function framing.measure(origin, state, data, pos, search)
  if not can_resume(search, state, data, pos) then
    search = {pos = pos, state = state, source = {}, thread = coroutine.create(find_stop)}
  end
  search.source.data = data
  local is_fine, stop, fault = coroutine.resume(search.thread, origin, state, search.source, pos)
  if not is_fine then error(stop, 0) end
  if stop == pos then return {fault = fault_of("no_end", "of any size")} end
  if stop then return {size = stop - pos, is_too_large = stop - pos > dispatch_of(origin, state).max_size} end
  if not fault then return {search = search} end
  fault.is_secret = fault.is_secret or protocol.sends_secrets[origin]
  return {fault = fault}
end

return framing

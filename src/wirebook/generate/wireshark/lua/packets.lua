-- The dissector proper: direction, state, reassembly and the columns.
local proto = fields.proto

local TCP, UDP = 2, 3 -- values of pinfo.port_type
local RECEIVED = 1 -- a value of pinfo.p2p_dir

-- None of these has a value in the first pass of `tshark -2`, unless it is given a filter.
local tcp_stream, frame_number = Field.new("tcp.stream"), Field.new("frame.number")
local interface_name, completeness = Field.new("frame.interface_name"), Field.new("tcp.completeness")

local connections, starting_states, lost_starts, verdicts
local unanswered, moved -- for a server that answers from another port

function proto.init()
  connections, starting_states, lost_starts, verdicts = {}, {}, {}, {}
  unanswered, moved = {}, {}
end

-- In a tunnel a field occurs once for each layer, and the last is ours.
local function innermost(field)
  local found = {field()}
  return found[1] and found[#found].value
end

local function is_plain()
  return not protocol.transform or proto.prefs.plain or not frame_number()
    or innermost(interface_name) == protocol.plain_interface
end

local function sender_of(pinfo) return tostring(pinfo.net_src) .. " " .. pinfo.src_port end
local function receiver_of(pinfo) return tostring(pinfo.net_dst) .. " " .. pinfo.dst_port end

local function key_of(pinfo)
  local ends = {sender_of(pinfo), receiver_of(pinfo)}
  table.sort(ends)
  return pinfo.port_type .. " " .. table.concat(ends, " ")
end

-- The preferences are for connections without a handshake. Only on TCP does the evidence count too.
local function begin(connection, pinfo)
  local phase = protocol.phases[1] and proto.prefs.phase or ""
  local remember = protocol.variables[1] and proto.prefs.remember or ""
  local seen = pinfo.port_type == TCP and innermost(completeness)
  if seen and seen % 4 ~= 0 then return end -- a SYN or its answer
  local doubts, complaint = late.states(phase, remember)
  connection.state, connection.complaint = doubts and doubts[1] or protocol.start, complaint
  if seen then connection.doubts, connection.is_synced = doubts, {} end
end

local function connection_of(pinfo)
  local key, source, stream = key_of(pinfo), tostring(pinfo.net_src), innermost(tcp_stream)
  if moved[key] then return moved[key].connection end
  if not connections[key] or (not pinfo.visited and connections[key].stream ~= stream) then
    connections[key] = {stream = stream, first_speaker = source, state = protocol.start}
    connections[key].searches, connections[key].is_lost, connections[key].held = {}, {}, {} -- by origin
    begin(connections[key], pinfo)
  end
  return connections[key]
end

-- The server has the port by which Wireshark chose this dissector.
local function origin_of(pinfo, connection)
  local is_server
  if pinfo.port_type ~= TCP and pinfo.port_type ~= UDP then
    is_server = pinfo.p2p_dir == RECEIVED
  elseif moved[key_of(pinfo)] then
    is_server = sender_of(pinfo) == moved[key_of(pinfo)].server
  elseif pinfo.src_port == pinfo.dst_port then
    is_server = tostring(pinfo.net_src) ~= connection.first_speaker
  else
    is_server = pinfo.src_port == pinfo.match_uint
  end
  return is_server and "server" or "client"
end

-- Packets are read once in order, and later in any order. One packet may bring several buffers.
-- Gives the state, and whether the sender's reader is lost in noise.
local function starting_point(key, pinfo, connection, origin)
  if not pinfo.visited then
    starting_states[key] = (protocol.phases[1] or protocol.start[3]) and connection.state or nil
    lost_starts[key] = connection.is_lost[origin] or nil
  end
  return starting_states[key] or connection.state, lost_starts[key]
end

local function add_to_columns(pinfo, summary)
  local info, is_first = pinfo.cols.info, not pinfo.private[fields.name]
  pinfo.private[fields.name] = "seen"
  pinfo.cols.protocol = fields.name:upper()
  if is_first then info:set(summary) else info:append("; " .. summary) end
  info:fence()
end

local function add_note(tvb, offset, pinfo, tree, kind, summary, ...)
  local item = tree:add(proto, tvb(offset, tvb:len() - offset))
  item:add_proto_expert_info(fields.notes[kind], ...)
  add_to_columns(pinfo, summary)
end

local function complaint(fault)
  return labels.fault(fault, proto.prefs.show_secrets)
end

local function summary_of(decoded)
  local name = decoded.message and decoded.message.name or "frame"
  if decoded.fault then return name .. " [" .. complaint(decoded.fault) .. "]" end
  local members = labels.summary(decoded.reader.root)
  return members == "" and name or name .. " " .. members
end

-- For a piece at `offset` that is not all here: asks TCP for more, or says why not.
local function await(piece, tvb, offset, pinfo, tree, can_wait)
  if piece.is_encrypted then
    add_note(tvb, offset, pinfo, tree, "encrypted", "[encrypted with TLS]")
  elseif piece.fault then
    local reason = complaint(piece.fault)
    add_note(tvb, offset, pinfo, tree, "error", "[" .. reason .. "]", reason)
  elseif not can_wait then
    add_note(tvb, offset, pinfo, tree, "incomplete", "[incomplete frame]")
  else
    pinfo.desegment_offset = math.floor(offset) -- Wireshark on Lua 5.4 refuses a float
    -- A mere lower bound will not do: Wireshark 4.0 then loses frames on its second pass.
    pinfo.desegment_len = piece.size and math.floor(offset + piece.size - tvb:len()) or DESEGMENT_ONE_MORE_SEGMENT
  end
end

local function add_noise(tvb, offset, size, pinfo, tree)
  local words = ("skipped %.0f byte%s"):format(size, size == 1 and "" or "s")
  tree:add(proto, tvb(offset, size)):append_text(", noise"):add_proto_expert_info(fields.notes.noise, words)
  add_to_columns(pinfo, "[" .. words .. "]")
end

-- Gives a function from a state and an offset to the piece there.
local function cutter(tvb, data, pinfo, origin, state, side, can_wait)
  if pinfo.port_type ~= UDP then
    local envelope = protocol.envelopes[pinfo.port_type == TCP and "tcp" or "serial"]
    return function(now, offset) return cutting.in_stream(origin, now, data, offset, side, envelope, can_wait) end
  end
  local sizes = #data < tvb:reported_len() and {[0] = tvb:reported_len()} or cutting.datagram(origin, state, data)
  return function(_, offset) return {size = sizes[offset]} end
end

-- The whole pieces, with their frames decoded; the state and the offset after them; and any piece that is left.
local function cut(data, origin, state, piece_at)
  local pieces, offset = {}, 0
  repeat
    local piece = states.is_tls(state) and {is_encrypted = true} or piece_at(state, offset)
    local size = piece.size or piece.noise or piece.gap
    if not size or offset + size > #data then return pieces, state, offset, piece end
    piece.offset, piece.state, pieces[#pieces + 1] = offset, state, piece
    if piece.size then
      local frame = piece.plain or data:sub(offset + (piece.lead or 0) + 1, offset + size)
      piece.decoded = piece.decoded or framing.decode(origin, state, frame)
      if not piece.decoded.fault then state = states.after(state, piece.decoded) end
    end
    offset = offset + size
  until offset >= #data
  return pieces, state, offset
end

local LATE_NOTES = {
  unsynced = "Late start: no frame seems to start here; if one does, set the preference Midstream",
  ambiguous = "Late start: the frame fits several states; set the preference Phase or Remember",
}

-- After a late start: puts the connection in the state that fits the buffer best. Gives a key of LATE_NOTES if the
-- buffer cannot be read, and the states that stay in doubt once it has been.
local function weigh(connection, origin, cut_in)
  local dispatch = framing.dispatch(origin, connection.state)
  local is_trusted = proto.prefs.midstream or connection.is_synced[origin] or dispatch.resync or protocol.envelopes.tcp
  if is_trusted and not connection.doubts[2] then return nil end
  local state, doubts, is_ambiguous = late.weigh(connection.doubts, cut_in)
  if not state then return not is_trusted and "unsynced" or nil, connection.doubts end
  connection.state = state
  return is_ambiguous and not proto.prefs.midstream and "ambiguous" or nil, doubts
end

local function note_request(pinfo, connection, origin)
  if origin == "client" and not moved[key_of(pinfo)] then
    unanswered[sender_of(pinfo) .. " " .. tostring(pinfo.net_dst)] = connection
  elseif origin == "server" then
    unanswered[receiver_of(pinfo) .. " " .. tostring(pinfo.net_src)] = nil
  end
end

local function dissect(tvb, pinfo, tree)
  if not is_plain() then
    add_note(tvb, 0, pinfo, tree, "transformed", "[transformed: use wirebook decode --export]")
    return tvb:len()
  end
  local connection = connection_of(pinfo)
  local origin = origin_of(pinfo, connection)
  if connection.complaint then
    add_note(tvb, 0, pinfo, tree, "late", "[bad preference]", "A preference is wrong: " .. connection.complaint)
    return tvb:len()
  end
  local is_new = not pinfo.visited and not pinfo.in_error_pkt -- A packet that an ICMP error quotes has passed already.
  if is_new and protocol.any_reply_port and pinfo.port_type == UDP then note_request(pinfo, connection, origin) end
  local key, data = table.concat({pinfo.number, tvb:offset(), tvb:len()}, " "), tvb:len() > 0 and tvb:raw() or ""
  local can_wait = #data == tvb:reported_len() and pinfo.can_desegment > 0
  local doubts
  if is_new and connection.doubts then
    verdicts[key], doubts = weigh(connection, origin, function(state)
      return cut(data, origin, state, cutter(tvb, data, pinfo, origin, state, {debt = 0}, can_wait))
    end)
  end
  if verdicts[key] == "unsynced" then
    add_note(tvb, 0, pinfo, tree, "late", "[late start]", LATE_NOTES.unsynced)
    if is_new then connection.searches[origin], connection.held[origin] = nil, nil end
    return #data
  end
  local state, is_lost = starting_point(key, pinfo, connection, origin)
  local side = {is_lost = is_lost, debt = 0, search = connection.searches[origin]}
  local pieces, after, offset, rest = cut(data, origin, state, cutter(tvb, data, pinfo, origin, state, side, can_wait))
  local waits = rest and can_wait and not rest.fault and not rest.is_encrypted
  -- Asked for more from within what it held already, TCP brings the whole buffer again. So all must wait.
  if waits and not pinfo.visited and offset > 0 and offset <= (connection.held[origin] or 0) then
    pieces, after, offset, rest, side.is_lost = {}, state, 0, {}, is_lost
  end
  for _, piece in ipairs(pieces) do
    if piece.noise then add_noise(tvb, piece.offset, piece.noise, pinfo, tree) end
    if piece.decoded and verdicts[key] then
      add_note(tvb(piece.offset, piece.size):tvb(), 0, pinfo, tree, "late", "[late start]", LATE_NOTES.ambiguous)
    elseif piece.decoded then
      trees.add_frame(tree, tvb, piece, origin)
      add_to_columns(pinfo, summary_of(piece.decoded))
    end
  end
  if rest then await(rest, tvb, offset, pinfo, tree, can_wait) end
  connection.searches[origin] = rest and rest.search
  if is_new then
    if connection.doubts and pieces[1] then
      connection.doubts, connection.is_synced[origin] = doubts or {after}, true
    end
    connection.state, connection.is_lost[origin] = after, side.is_lost
    connection.held[origin] = waits and #data - offset
  end
  return #data
end

proto.dissector = dissect

-- The first answer to a request may come from any port of the server, and settles it.
if protocol.any_reply_port then
  proto:register_heuristic("udp", function(tvb, pinfo, tree)
    local key, asked = key_of(pinfo), unanswered[receiver_of(pinfo) .. " " .. tostring(pinfo.net_src)]
    if asked and not pinfo.visited then
      local first = moved[key] and moved[key].first or pinfo.number
      moved[key] = {connection = asked, server = sender_of(pinfo), first = first}
    end
    if not moved[key] or pinfo.number < moved[key].first then return false end
    dissect(tvb, pinfo, tree)
    return true
  end)
end

for _, transport in ipairs({"tcp", "udp"}) do
  local by_port, port = DissectorTable.get(transport .. ".port"), protocol.ports[transport]
  if port then by_port:add(port, proto) else by_port:add_for_decode_as(proto) end
end

return {dissect = dissect, innermost = innermost}

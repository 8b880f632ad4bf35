-- The dissector proper: direction, state, reassembly and the columns.
local proto = fields.proto

local TCP, UDP = 2, 3 -- values of pinfo.port_type
local RECEIVED = 1 -- a value of pinfo.p2p_dir

-- None of these has a value in the first pass of `tshark -2`, unless it is given a filter.
local tcp_stream, frame_number = Field.new("tcp.stream"), Field.new("frame.number")
local interface_name = Field.new("frame.interface_name")

local connections, starting_states

function proto.init()
  connections, starting_states = {}, {}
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

local function connection_of(pinfo)
  local source, target = tostring(pinfo.net_src), tostring(pinfo.net_dst)
  local ends = {source .. " " .. pinfo.src_port, target .. " " .. pinfo.dst_port}
  table.sort(ends)
  local key, stream = pinfo.port_type .. " " .. table.concat(ends, " "), innermost(tcp_stream)
  if not connections[key] or (not pinfo.visited and connections[key].stream ~= stream) then
    connections[key] = {stream = stream, first_speaker = source, state = protocol.start, searches = {}}
  end
  return connections[key]
end

-- The server has the port by which Wireshark chose this dissector.
local function origin_of(pinfo, connection)
  local is_server
  if pinfo.port_type ~= TCP and pinfo.port_type ~= UDP then
    is_server = pinfo.p2p_dir == RECEIVED
  elseif pinfo.src_port == pinfo.dst_port then
    is_server = tostring(pinfo.net_src) ~= connection.first_speaker
  else
    is_server = pinfo.src_port == pinfo.match_uint
  end
  return is_server and "server" or "client"
end

-- Packets are read once in order, and later in any order. One packet may bring several buffers.
local function starting_state(tvb, pinfo, connection)
  if not protocol.phases[1] and not protocol.start[3] then return protocol.start end
  local key = table.concat({pinfo.number, tvb:offset(), tvb:len()}, " ")
  if not pinfo.visited then starting_states[key] = connection.state end
  return starting_states[key] or connection.state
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

-- The size of the frame at `offset`, if all of it is here. Otherwise asks TCP for more, or says why not.
-- `searches` holds each side's unfinished search for a frame's end.
local function whole_frame(tvb, data, offset, pinfo, tree, origin, state, searches)
  local left, is_cut = #data - offset, tvb:len() < tvb:reported_len()
  local found = {size = tvb:reported_len()}
  if pinfo.port_type ~= UDP then found = framing.measure(origin, state, data, offset, searches[origin]) end
  searches[origin] = found.search
  if found.size and found.size <= left then return found.size end
  if found.fault then
    local reason = complaint(found.fault)
    add_note(tvb, offset, pinfo, tree, "error", "[" .. reason .. "]", reason)
  elseif is_cut or pinfo.can_desegment == 0 then
    add_note(tvb, offset, pinfo, tree, "incomplete", "[incomplete frame]")
  else
    pinfo.desegment_offset = math.floor(offset) -- Wireshark on Lua 5.4 refuses a float
    -- A mere lower bound will not do: Wireshark 4.0 then loses frames on its second pass.
    pinfo.desegment_len = found.size and math.floor(found.size - left) or DESEGMENT_ONE_MORE_SEGMENT
  end
end

function proto.dissector(tvb, pinfo, tree)
  if not is_plain() then
    add_note(tvb, 0, pinfo, tree, "transformed", "[transformed: use wirebook decode --export]")
    return tvb:len()
  end
  local connection = connection_of(pinfo)
  local origin, state = origin_of(pinfo, connection), starting_state(tvb, pinfo, connection)
  local data, offset = tvb:len() > 0 and tvb:raw() or "", 0
  repeat
    local size = whole_frame(tvb, data, offset, pinfo, tree, origin, state, connection.searches)
    if not size then break end
    local decoded = framing.decode(origin, state, data:sub(offset + 1, offset + size))
    trees.add_frame(tree, tvb, offset, size, decoded, origin, state)
    add_to_columns(pinfo, summary_of(decoded))
    if not decoded.fault then state = states.after(state, decoded) end
    offset = offset + size
  until offset >= #data
  -- A packet that an ICMP error quotes has passed already.
  if not pinfo.visited and not pinfo.in_error_pkt then connection.state = state end
  return #data
end

for _, transport in ipairs({"tcp", "udp"}) do
  local by_port, port = DissectorTable.get(transport .. ".port"), protocol.ports[transport]
  if port then by_port:add(port, proto) else by_port:add_for_decode_as(proto) end
end

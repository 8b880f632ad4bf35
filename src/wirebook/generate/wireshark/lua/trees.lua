-- Puts the nodes of a frame into Wireshark's tree.
local trees = {}

local function address(node) return labels.address(node.value, node.member.type) end

-- From a node to the value that Wireshark takes for each type of field.
local values = {
  INT64 = function(node) return Int64.new(integers.halves(node.value)) end,
  UINT64 = function(node) return UInt64.new(integers.halves(node.value)) end,
  IPv4 = function(node) return Address.ip(address(node)) end,
  IPv6 = function(node) return Address.ipv6(address(node)) end,
  ETHER = function(node) return Address.ether(address(node)) end,
  STRING = function(node)
    if node.case then return node.case end
    -- A field's text would end at a zero, so that is shown by its symbol.
    return node.member.type[1] == "text" and (node.value:gsub("%z", "␀")) or address(node)
  end,
}

local function add_item(tree, node, frame, shows_secrets)
  local member, own = node.member, node.member.fields
  frame = node.plain and frame:decoded(node.plain) or frame
  local range, name = frame:range(node.start, node.stop), member.name
  if node.is_secret and not shows_secrets then return tree:add(range, name .. ": (secret)") end
  if member.text then return tree:add(range, name .. ": " .. member.text) end
  if not own then return tree:add(range, name) end -- padding
  local item
  if node.is_null then
    item = tree:add(own.null, range)
  elseif node.count then
    item = tree:add(own.count, range, node.count)
  elseif node.value and member.ftype == "BYTES" and node.is_coded then
    item = tree:add(own.value, frame:decoded(node.value):range(0))
  elseif node.value and member.ftype == "BYTES" then
    item = tree:add(own.value, frame:range(node.content_start, node.content_start + #node.value))
  elseif node.value or node.case then
    item = tree:add(own.value, range, values[member.ftype] and values[member.ftype](node) or node.value)
  elseif node.is_record then
    item = tree:add(own.value, range)
  else
    item = tree:add(range, name) -- reading failed here
  end
  if node.index then name = "[" .. integers.decimal(node.index) .. "]" end
  local detail = labels.detail(node)
  item:set_text(text.shortened(detail == "" and name or name .. ": " .. detail, 220))
  for _, flag in ipairs(node.value and own.flags or {}) do
    item:add(flag.field, range, integers.band(node.value, flag.number) == 0 and 0 or 1)
  end
  for _, child in ipairs(node) do add_item(item, child, frame, shows_secrets) end
end

local Frame = {}
Frame.__index = Frame

-- A node without a stop is one in which reading failed: it runs to the frame's end.
function Frame:range(start, stop)
  return self.tvb(self.offset + start, (stop or self.size) - start)
end

-- Bytes that a coding gave. Wireshark shows them in a tab beside the packet's.
function Frame:decoded(data)
  if data == "" then return setmetatable({tvb = self.tvb, offset = self.offset, size = 0, tabs = self.tabs}, Frame) end
  self.tabs[data] = self.tabs[data]
    or setmetatable({tvb = ByteArray.new(data, true):tvb("Decoded"), offset = 0, size = #data, tabs = self.tabs}, Frame)
  return self.tabs[data]
end

function trees.add_frame(tree, tvb, piece, origin)
  local offset, decoded, state, lead = piece.offset, piece.decoded, piece.state, piece.lead or 0
  local frame = setmetatable({tvb = tvb, offset = offset + lead, size = piece.size - lead, tabs = {}}, Frame)
  if piece.plain then frame = frame:decoded(piece.plain) end
  local shows_secrets, message = fields.proto.prefs.show_secrets, decoded.message
  local whole = tvb(offset, piece.size)
  local item = tree:add(fields.proto, whole)
  item:add(fields.origin, whole, origin):set_generated()
  local phase = protocol.phases[states.phase(state, origin)]
  if phase then item:add(fields.phase, whole, phase):set_generated() end
  if fields.remembered then item:add(fields.remembered, whole, states.remembered(state)):set_generated() end
  if message then
    item:append_text(", " .. message.name)
    item:add(fields.message, whole, message.name):set_generated()
  end
  for _, node in ipairs(decoded.reader.root) do add_item(item, node, frame, shows_secrets) end
  if decoded.reader.root.is_abridged then item:add_proto_expert_info(fields.notes.abridged) end
  local fault = decoded.fault
  if fault then
    local note = ("%s (at byte %.0f)"):format(labels.fault(fault, shows_secrets), fault.offset)
    item:add_tvb_expert_info(fields.notes.error, frame:range(math.min(fault.offset, frame.size)), note)
  end
end

return trees

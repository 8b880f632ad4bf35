-- Wireshark's CAN dissector hands over only the data, so the header that our frames start with is made again.
local can_id, is_extended, is_remote = Field.new("can.id"), Field.new("can.flags.xtd"), Field.new("can.flags.rtr")
local EXTENDED = 0x80000000

-- It claims the frames whose id a message has.
fields.proto:register_heuristic("can", function(tvb, pinfo, tree)
  local id = packets.innermost(can_id)
  if not id or packets.innermost(is_remote) then return false end
  id = id + (packets.innermost(is_extended) and EXTENDED or 0)
  local frame = ByteArray.new(("%04x%04x%02x000000"):format(math.floor(id / 65536), id % 65536, tvb:len()))
  if tvb:len() > 0 then frame:append(tvb:bytes()) end
  local message = framing.decode("client", protocol.start, frame:raw()).message
  if not message or message.is_unknown then return false end
  packets.dissect(frame:tvb("CAN frame"), pinfo, tree)
  return true
end)

-- Registers the protocol with Wireshark, with a field for each member and the expert notes.
local fields = {}

-- Wireshark refuses a name that is taken, by its own dissector or by another copy of this one.
local function new_proto()
  for number = 0, 99 do
    local name = protocol.name .. (number == 0 and "" or number == 1 and "_wb" or "_wb" .. number)
    local is_free, proto = pcall(Proto, name, protocol.title .. " (" .. name .. ")")
    if is_free then return proto, name end
  end
  error("found no free name for " .. protocol.name)
end

local proto, prefix = new_proto()
fields.proto, fields.name = proto, prefix

local registered = {}

local function register(filter, label, ftype, about, names, display)
  registered[filter] = registered[filter]
    or ProtoField.new(label, prefix .. "." .. filter, ftype, names, display, nil, about)
  return registered[filter]
end

local function value_names(names)
  local by_number = {}
  for _, value in ipairs(names) do
    -- Only these numbers reach Wireshark's tables intact everywhere. The tree names the others too.
    if type(value.number) == "number" and value.number >= 0 and value.number < 2 ^ 31 then
      by_number[value.number] = by_number[value.number] or value.name
    end
  end
  return next(by_number) and by_number or nil
end

local function register_member(member)
  local filter, label, about = member.filter, member.name, member.about
  local own, inner = {}, member.type
  if member.is_nullable then own.null = register(filter .. ".null", label, ftypes.NONE, about) end
  if member.is_list then own.count = register(filter .. ".count", label, ftypes.UINT32, about) end
  local names, shown_names, display = protocol.names[inner.names], nil, nil
  if member.ftype:find("INT") then
    local is_hex = not inner.signed and (inner.display == "hex" or (names and names.is_set))
    shown_names = names and not names.is_set and value_names(names) or nil
    display = is_hex and base.HEX or base.DEC
  end
  own.value = register(filter, label, ftypes[member.ftype], about, shown_names, display)
  own.flags = {}
  for _, flag in ipairs(names and names.is_set and names or {}) do
    local field = register(filter .. "." .. flag.filter, flag.name, ftypes.BOOLEAN)
    table.insert(own.flags, {number = flag.number, field = field})
  end
  member.fields = own
end

fields.message = register("message", "Message", ftypes.STRING, "The message's name")
fields.origin = register("origin", "Origin", ftypes.STRING, "Who sent it: client or server")
fields.phase = register("phase", "Phase", ftypes.STRING, "The phase in which it was read")
if protocol.variables[1] then
  fields.remembered = register("remembered", "Remembered", ftypes.STRING, "The values with which it was read")
end
for _, member in ipairs(protocol.members) do
  if member.filter then register_member(member) end
end
proto.fields = registered

local function note(filter, summary, group, severity)
  return ProtoExpert.new(prefix .. "." .. filter, summary, expert.group[group], expert.severity[severity])
end

fields.notes = {
  error = note("error", "The frame does not fit the description", "MALFORMED", "ERROR"),
  incomplete = note("incomplete", "The capture lacks the rest of this frame", "UNDECODED", "WARN"),
  noise = note("noise", "Bytes that belong to no frame are skipped", "UNDECODED", "NOTE"),
  late = note("late", "The capture misses the start of this connection", "UNDECODED", "WARN"),
  encrypted = note("encrypted", "The rest is encrypted with TLS", "UNDECODED", "NOTE"),
  abridged = note("abridged", "The frame is checked, but too long to show in full", "UNDECODED", "NOTE"),
  transformed = note(
    "transformed",
    "These bytes are still transformed. Open the FILE of: wirebook decode SPEC CAPTURE --export FILE"
      .. (protocol.transform and " --transform " .. protocol.transform or ""),
    "UNDECODED",
    "WARN"
  ),
}
proto.experts = fields.notes

proto.prefs.show_secrets = Pref.bool("Show secrets", false, "Show and filter on the members marked secret")
proto.prefs.midstream = Pref.bool("Midstream", false, "After a late start, trust that the first byte starts a frame")
if protocol.phases[1] then
  proto.prefs.phase = Pref.string("Phase", "", "After a late start. One of: " .. table.concat(protocol.phases, ", "))
end
if protocol.variables[1] then
  proto.prefs.remember = Pref.string("Remember", "", "After a late start, as in: " .. states.remembered(protocol.start))
end
if protocol.transform then
  proto.prefs.plain = Pref.bool("Frames are plain", false, "Read the capture as if Wirebook had exported it")
end

return fields

-- The plan's primitives, for the generated procedures. It knows nothing of Wireshark.
--
-- It raises a fault as {code, path, offset, values, is_secret}. On a stream it yields until `source.data` has
-- grown enough. Spans become a tree of nodes: each has its `member`, `start`, `parent`, and `stop` unless
-- reading failed inside it; an item also has its `index`. A node's children are its array part.
local Reader = {}
Reader.__index = Reader

Reader.MAX_NODES = 50000

function Reader.new(source, first, max_size, state)
  local reader = {source = source, first = first, max_size = max_size, root = {}, nodes = 0, places = {}}
  reader.buffers = {}
  reader.node, reader.state = reader.root, state
  return setmetatable(reader, Reader)
end

function Reader.append(list, item)
  list.n = list.n + 1
  list[list.n] = item
end

-- Faults

function Reader:enter(place) table.insert(self.places, place) end
function Reader:leave() table.remove(self.places) end

function Reader:fail(code, path, offset, values)
  local is_secret = values and values.secret
  for i = #self.places, 1, -1 do
    local place = self.places[i]
    local outer = place.path .. (place.index and "[" .. integers.decimal(place.index()) .. "]" or "")
    path = outer .. ((outer == "" or path == "" or path:find("^%[")) and "" or ".") .. path
    is_secret = is_secret or place.secret
  end
  for i = #self.buffers, 1, -1 do
    local buffer = self.buffers[i]
    offset = buffer.aligned and math.min(buffer.start + offset, buffer.stop) or buffer.start
  end
  error({code = code, path = path, offset = offset, values = values or {}, is_secret = is_secret})
end

function Reader:check_limit(stop)
  local size = integers.subtract(stop, self.first)
  if integers.less(self.max_size, size) then
    self.places = {} -- no member is to blame
    self:fail("frame_too_large", "", self.first, {{size}, {self.max_size}})
  end
end

-- Bytes

function Reader:need(at, stop, members)
  for _, member in ipairs(members) do
    if at + member[2] > stop then self:fail("cut_short", member[1], at, {{member[2]}, {stop - at}}) end
    at = at + member[2]
  end
end

function Reader:wait(length)
  self:check_limit(length)
  while length > #self.source.data do coroutine.yield() end
end

function Reader:slice(start, stop)
  return self.source.data:sub(start + 1, stop)
end

function Reader:starts_with(start, stop, pattern)
  return start + #pattern <= stop and self:slice(start, start + #pattern) == pattern
end

function Reader:ends_with(start, stop, pattern)
  return start + #pattern <= stop and self:slice(stop - #pattern, stop) == pattern
end

-- A format is {kind, bits, little}.
function Reader:load(at, format)
  local kind, bits, little = table.unpack(format)
  local data = self:slice(at, at + bits / 8)
  if kind == "bytes" then return data end
  return kind == "float" and bytes.float(data, little) or integers.from_bytes(data, little, 0, bits, kind == "signed")
end

local function bytes_of_item(index, bits)
  return math.floor(index * bits / 8), math.ceil((index + 1) * bits / 8)
end

-- A traced plan loads only bit fields this way.
function Reader:load_list(at, count, format, are_booleans)
  local kind, bits, low_first = table.unpack(format)
  local list = {n = count}
  for index = 0, count - 1 do
    local start, stop = bytes_of_item(index, bits)
    local shift = low_first and index * bits % 8 or 8 * stop - (index + 1) * bits
    local n = integers.from_bytes(self:slice(at + start, at + stop), low_first, shift, bits, kind == "signed")
    list[index + 1] = are_booleans and n ~= 0 and 1 or n
  end
  return list
end

function Reader:load_varint(start, stop, bits, path)
  local n, at = 0, start
  for shift = 0, bits - 1, 7 do
    if not stop then self:wait(at + 1) elseif at >= stop then self:fail("varint_cut", path, start) end
    local byte = self.source.data:byte(at + 1)
    n, at = integers.add(n, integers.shift_left(byte % 128, shift)), at + 1
    if byte < 128 then
      if integers.less(n, integers.power_of_two(bits)) then return n, at end
      break
    end
  end
  self:fail("varint_too_long", path, start, {{bits}})
end

-- An encoding is {name}, perhaps with the `codes` of a code page and with `keeps_invalid`.
function Reader:decode_text(data, encoding, path, at)
  local decoded, offset = text.decode(data, encoding[1], encoding.codes, encoding.keeps_invalid)
  return decoded or self:fail("not_text", path, at + offset, {{encoding[1], kind = "words"}})
end

function Reader:uncode(coding, data, argument, path, at)
  local plain = codings[coding](data, argument)
  if not plain then self:fail("not_coded", path, at, {{coding, kind = "words"}}) end
  if (coding == "zlib" or coding == "deflate") and #plain > argument then
    self:fail("inflates_too_far", path, at, {{argument}})
  end
  return plain
end

function Reader:enter_buffer(data, start, stop, aligned)
  table.insert(self.buffers, {outer = self.source, start = start, stop = stop, aligned = aligned})
  self.source, self.node.is_coded = {data = data}, true
end

function Reader:leave_buffer()
  self.source = table.remove(self.buffers).outer
end

-- Spans

-- Of a member, or else of an item of the open one. Past the limit, further items are checked but not kept.
function Reader:open(at, member, index)
  local parent = self.node
  self.node = {member = member or parent.member, index = index, start = at, content_start = at, parent = parent}
  self.node.is_secret = self.node.member.secret or parent.is_secret
  self.node.plain = self.buffers[1] and self.source.data -- its positions count in there
  self.nodes = self.nodes + 1
  if index and self.nodes > Reader.MAX_NODES then
    self.root.is_abridged = true
  else
    parent[#parent + 1] = self.node
  end
end

-- A size, a count, a tag or a pointer gets no node.
function Reader:open_mark()
  self.in_mark = true
end

function Reader:add_packed_items(node, list)
  for index = 0, list.n - 1 do
    if self.root.is_abridged then return end
    local start, stop = bytes_of_item(index, node.member.item_bits)
    self:open(node.content_start + start, nil, index)
    self:close(node.content_start + stop, list[index + 1])
  end
end

function Reader:close(at, value)
  local node = self.node
  if self.in_mark then
    node.content_start, self.in_mark = at, false
    return
  end
  local leaf = node.member.type
  if type(value) ~= "table" then
    node.value, node.is_null = value, leaf and value == nil
    local names = leaf and protocol.names[leaf.names]
    if names and names.is_set then self.nodes = self.nodes + #names end -- each flag is a line in the tree
  elseif value.n then
    node.count = value.n
    if node.member.item_bits then self:add_packed_items(node, value) end
  else
    node.is_record, node.case = true, leaf[1] == "union" and value.label or nil
  end
  node.stop, self.node = at, node.parent
end

return Reader

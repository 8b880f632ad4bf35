-- The state of a connection: a list of the client's phase and the server's, each counted from 0, and the values
-- that it remembers. A state never changes, so packets may share one. It knows nothing of Wireshark.
local states = {}

-- The number of the phase in which a side sends, counted from 1.
function states.phase(state, origin)
  return state[origin == "client" and 1 or 2] + 1
end

function states.is_tls(state)
  return protocol.tls_phases[states.phase(state, "client")]
end

-- Such as "version=5, level=1".
function states.remembered(state)
  local words = {}
  for n, variable in ipairs(protocol.variables) do words[n] = variable.name .. "=" .. integers.decimal(state[n + 2]) end
  return table.concat(words, ", ")
end

function states.allow(state, message)
  return not message.applies or message.applies({state = state}) ~= 0
end

-- The state once a frame that decoded has passed: the same table, if nothing changes.
function states.after(state, decoded)
  if not decoded.message.next_state then return state end
  local changed = {table.unpack(state)}
  decoded.message.next_state({state = changed}, decoded.record)
  for slot, number in ipairs(state) do
    if changed[slot] ~= number then return changed end
  end
  return state
end

return states

<protocol language="1" name="ntp" title="NTP" revision="versions 3 and 4" transport="udp" port="123">
  <p>The Network Time Protocol sets clocks. A client sends a <ref message="request"/> with the time at which it
    leaves. The <ref message="response"/> repeats that time, and adds when the request came and when the response
    left. With its own time of arrival the client has four times, T1 to T4. Its clock is behind by
    ((T2 − T1) + (T3 − T4)) / 2, and the way there and back took (T4 − T1) − (T3 − T2).</p>
  <p>This follows <a href="https://www.rfc-editor.org/rfc/rfc5905">RFC 5905</a>, with the extension fields of
    <a href="https://www.rfc-editor.org/rfc/rfc7822">RFC 7822</a> and the control messages of
    <a href="https://www.rfc-editor.org/rfc/rfc9327">RFC 9327</a>. SNTP uses the same messages. Digests are kept as
    bytes, and are not checked.</p>

  <frame max-size="65507">
    <member name="leap" type="leap" default="none"/>
    <member name="version" type="u3" default="4">A server answers in the version in which it was asked.</member>
    <member name="mode" type="mode" selects="message"/>
    <body/>
  </frame>

  <h2>Messages</h2>

  <message name="request" origin="client" id="client">
    <p>Asks for a <ref reply="response"/>, whose members it has too. A simple client sets only the transmit time,
      and may put random bits there: the server only repeats them.</p>
    <member name="stratum" type="u8" default="0"/>
    <member name="poll" type="i8" default="0"/>
    <member name="precision" type="i8" default="0"/>
    <member name="root_delay" type="duration" default="0"/>
    <member name="root_dispersion" type="duration" default="0"/>
    <member name="reference_id" type="bytes" size="4" default="00000000"/>
    <member name="reference_seconds" type="seconds" default="0"/>
    <member name="reference_fraction" type="fraction" default="0"/>
    <member name="origin_seconds" type="seconds" default="0"/>
    <member name="origin_fraction" type="fraction" default="0"/>
    <member name="receive_seconds" type="seconds" default="0"/>
    <member name="receive_fraction" type="fraction" default="0"/>
    <member name="transmit_seconds" type="seconds" default="0"/>
    <member name="transmit_fraction" type="fraction" default="0"/>
    <member name="extensions" type="extension" guard="remaining > 24" while="remaining > 24"/>
    <member name="key_id" type="u32" guard="remaining"/>
    <member name="digest" type="bytes" guard="remaining"/>
    <example title="From chrony, with a random transmit time" bytes="
      23000620 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 86548998 f539302e">
      {"leap": "none", "version": 4, "poll": 6, "precision": 32, "transmit_seconds": 2253687192, "transmit_fraction":
       0.9579038727097213}
    </example>
  </message>

  <message name="response" origin="server" id="server">
    <p>Gives the time. Believe it only if its origin time is the request's transmit time, its stratum is 1 to 15, and
      its leap is not <code>unsynchronized</code>.</p>
    <member name="stratum" type="u8" default="0">1 for a server with a clock of its own, and one more for each server
      between. 0 refuses the client, and 16 means that the clock is not set.</member>
    <member name="poll" type="i8" default="0">The longest wait between messages, as a power of two in
      seconds.</member>
    <member name="precision" type="i8" default="0">Of the sender's clock, likewise: −20 is about a
      microsecond.</member>
    <member name="root_delay" type="duration" default="0">The way to the clock at stratum 1 and back.</member>
    <member name="root_dispersion" type="duration" default="0">How far the sender's clock may be from that
      one.</member>
    <member name="reference_id" type="bytes" size="4" default="00000000">At stratum 0 the reason, in ASCII:
      <code>RATE</code> asks the client to slow down, <code>DENY</code> and <code>RSTR</code> to stop. At stratum 1
      the kind of clock, such as <code>GPS</code>. Beyond that the next server's IPv4 address, or a hash of its IPv6
      address.</member>
    <member name="reference_seconds" type="seconds" default="0">When the sender's clock was last set.</member>
    <member name="reference_fraction" type="fraction" default="0"/>
    <member name="origin_seconds" type="seconds" default="0">T1: the request's transmit time.</member>
    <member name="origin_fraction" type="fraction" default="0"/>
    <member name="receive_seconds" type="seconds" default="0">T2: when the request came.</member>
    <member name="receive_fraction" type="fraction" default="0"/>
    <member name="transmit_seconds" type="seconds" default="0">T3: when this left.</member>
    <member name="transmit_fraction" type="fraction" default="0"/>
    <member name="extensions" type="extension" guard="remaining > 24" while="remaining > 24"/>
    <member name="key_id" type="u32" guard="remaining">The number of a key that both know. Alone and 0, it says that
      the request's digest was wrong.</member>
    <member name="digest" type="bytes" guard="remaining">Of the key and all that goes before its number.</member>
    <example title="From chrony" bytes="
      240806e7 00000000 00000000 7f7f0101 eee09057 0b743274 86548998 f539302e eee09058 560d8b57 eee09058 5611cc50">
      {"leap": "none", "version": 4, "stratum": 8, "poll": 6, "precision": -25, "reference_id": "7f7f0101",
       "reference_seconds": 4007694423, "reference_fraction": 0.04474177677184343, "origin_seconds": 2253687192,
       "origin_fraction": 0.9579038727097213, "receive_seconds": 4007694424, "receive_fraction": 0.3361441695597023,
       "transmit_seconds": 4007694424, "transmit_fraction": 0.33620907738804817}
    </example>
  </message>

  <message name="control" origin="both" id="control">
    <p>Reads or sets a server's variables, as <code>ntpq</code> does. Few servers allow it from afar.</p>
    <member name="is_response" type="bool1" default="false"/>
    <member name="is_error" type="bool1" default="false"/>
    <member name="more" type="bool1" default="false">Another fragment of this response follows.</member>
    <member name="opcode" type="opcode"/>
    <member name="sequence" type="u16" default="0">Ties a response to its request.</member>
    <member name="status" type="u16" display="hex" default="0"/>
    <member name="association" type="u16" default="0">The peer that it is about, or 0 for the server itself.</member>
    <member name="offset" type="u16" default="0">Where this fragment's data belongs in the whole.</member>
    <member name="count" type="u16" size-of="data"/>
    <member name="data" type="bytes" default="">Mostly text, as <code>name=value</code> with commas between.</member>
    <member name="trailer" type="bytes" default="">Zeros up to a multiple of four bytes, then perhaps a key's number
      and a digest.</member>
    <example title="Asks for the server's variables" bytes="16 02 0001 0000 0000 0000 0000">
      {"leap": "none", "version": 2, "opcode": "read_variables", "sequence": 1}
    </example>
  </message>

  <message name="private" origin="both" id="private">
    <p>Each program defines its own, and gives the two bits of <code>leap</code> another meaning.</p>
    <member name="data" type="unknown"/>
  </message>

  <message name="peer" origin="both">
    <p>The time, between two equals that may each follow the other, or from a server to a whole network. Version 1
      had no modes, and sends 0.</p>
    <rule holds="mode in (0, mode.symmetric_active, mode.symmetric_passive, mode.broadcast)">Its mode must be
      symmetric or broadcast.</rule>
    <member name="stratum" type="u8" default="0"/>
    <member name="poll" type="i8" default="0"/>
    <member name="precision" type="i8" default="0"/>
    <member name="root_delay" type="duration" default="0"/>
    <member name="root_dispersion" type="duration" default="0"/>
    <member name="reference_id" type="bytes" size="4" default="00000000"/>
    <member name="reference_seconds" type="seconds" default="0"/>
    <member name="reference_fraction" type="fraction" default="0"/>
    <member name="origin_seconds" type="seconds" default="0"/>
    <member name="origin_fraction" type="fraction" default="0"/>
    <member name="receive_seconds" type="seconds" default="0"/>
    <member name="receive_fraction" type="fraction" default="0"/>
    <member name="transmit_seconds" type="seconds" default="0"/>
    <member name="transmit_fraction" type="fraction" default="0"/>
    <member name="extensions" type="extension" guard="remaining > 24" while="remaining > 24"/>
    <member name="key_id" type="u32" guard="remaining"/>
    <member name="digest" type="bytes" guard="remaining"/>
  </message>

  <h2>Types</h2>

  <type name="seconds" type="u32" epoch="1900">Whole seconds, without leap seconds. With its fraction, 0 means that
    the time is not known. The count starts again at 0 on 7 February 2036, and no message says which era it is in,
    so tools show later times 136 years early. A program takes differences modulo 2<sup>32</sup>.</type>

  <type name="fraction" type="u32" scale="1/4294967296" round="true" unit="s">The part of a second that goes with
    the whole ones before it.</type>

  <type name="duration" type="u32" scale="1/65536" round="true" unit="s"/>

  <struct name="extension">
    <p>More than a header holds, such as the cookies of Network Time Security. The last 24 bytes or fewer of a
      message are never one: they are its key's number and digest.</p>
    <member name="kind" type="u16" display="hex"/>
    <member name="size" type="u16" size-of="kind..value"/>
    <member name="value" type="bytes">With the zeros that bring it to a multiple of four bytes.</member>
  </struct>

  <enum name="leap" type="u2">
    <value name="none" is="0"/>
    <value name="insert" is="1">The day's last minute has 61 seconds.</value>
    <value name="delete" is="2">It has 59.</value>
    <value name="unsynchronized" is="3">The sender's clock is not set.</value>
  </enum>

  <enum name="mode" type="u3">
    <value name="symmetric_active" is="1"/>
    <value name="symmetric_passive" is="2"/>
    <value name="client" is="3"/>
    <value name="server" is="4"/>
    <value name="broadcast" is="5"/>
    <value name="control" is="6"/>
    <value name="private" is="7"/>
  </enum>

  <enum name="opcode" type="u5">
    <value name="read_status" is="1"/>
    <value name="read_variables" is="2"/>
    <value name="write_variables" is="3"/>
    <value name="read_clock" is="4"/>
    <value name="write_clock" is="5"/>
    <value name="set_trap" is="6"/>
    <value name="trap" is="7"/>
    <value name="configure" is="8"/>
    <value name="save_configuration" is="9"/>
    <value name="read_recent_clients" is="10"/>
    <value name="read_ordered_list" is="11"/>
    <value name="request_nonce" is="12"/>
    <value name="unset_trap" is="31"/>
  </enum>
</protocol>

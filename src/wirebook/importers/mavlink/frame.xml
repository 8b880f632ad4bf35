<protocol language="1" name="mavlink" byte-order="little" transport="serial, udp, tcp" port="14550">
  <frame max-size="280">
    <p>MAVLink 1 and 2 may share a link: the first byte tells which a frame is.</p>
    <member name="magic" type="u8" display="hex" sync="0xfd, 0xfe">0xfd for MAVLink 2, 0xfe for MAVLink 1.</member>
    <member name="len" type="u8" size-of="body"/>
    <member name="incompat_flags" type="u8" guard="magic == 0xfd" default="0">1 if the frame is signed.</member>
    <member name="compat_flags" type="u8" guard="magic == 0xfd" default="0">Flags that a receiver may ignore.</member>
    <member name="packet_seq" type="u8" default="0">Counts the sender's frames, so that losses show.</member>
    <member name="sysid" type="u8" default="255">The system that sent it. A ground station is usually 255.</member>
    <member name="compid" type="u8" default="190">The component that sent it.</member>
    <member name="msgid" type="u8" selects="message"/>
    <member name="msgid_high" type="u16" selects="message" guard="magic == 0xfd"/>
    <body coding="zeros" coded-if="magic == 0xfd"/>
    <member name="checksum" type="u16" checksum-of="len..body" algorithm="crc-16/mcrf4xx" salt="message">
      The salt is the message's CRC_EXTRA, a hash of its name and of its fields before any extensions.
    </member>
    <member name="signature" type="packet_signature" guard="incompat_flags &amp; 1"/>
  </frame>
  <struct name="packet_signature">
    <member name="link_id" type="u8"/>
    <member name="timestamp" type="u48">In steps of 10 µs since 2015.</member>
    <member name="hash" type="bytes" size="6">
      The start of the SHA-256 of the secret key and of the frame up to here. It is carried, and not tested.
    </member>
  </struct>
</protocol>

<protocol name="minecraft" title="Minecraft status and login" byte-order="big" transport="tcp" port="25565">
  <p>How the Java edition's server list asks a server for its status, and how a player logs in to a server that
    does not encrypt, in versions 1.12.2 (340) and 1.16.5 (754). Ids start again in each phase.</p>

  <phase name="handshaking"/>
  <phase name="status"/>
  <phase name="login"/>
  <phase name="play"/>

  <variable name="protocol" type="i32" default="754"/>
  <variable name="threshold" type="i32" default="-1">Negative until compression is switched on.</variable>

  <type name="varint" type="i32" encoding="varint"/>
  <type name="string" type="text" prefix="varint"/>

  <frame>
    <member name="length" type="u21" encoding="varint" size-of="body"/>
    <body coding="zlib" coded-if="threshold >= 0" plain-size="varint" threshold="threshold" max-plain-size="8388608">
      <member name="id" type="varint" selects="message"/>
    </body>
  </frame>

  <enum name="intent" type="varint"> <value name="status" is="1"/> <value name="login" is="2"/> </enum>

  <message name="handshake" origin="client" phase="handshaking" id="0">
    <member name="version" type="varint" default="-1">-1 if the client wants to be told.</member>
    <member name="host" type="string"/>
    <member name="port" type="u16"/>
    <member name="purpose" type="intent"/>
    <remember variable="protocol" is="version"/>
    <next phase="status" guard="purpose == intent.status"/>
    <next phase="login"/>
  </message>

  <message name="status_request" origin="client" phase="status" id="0"/>

  <message name="status_response" origin="server" phase="status" id="0">
    <member name="json" type="string"/>
  </message>

  <message name="ping" origin="both" phase="status" id="1">
    <member name="payload" type="i64"/>
  </message>

  <message name="disconnect" origin="server" phase="login" id="0">
    <member name="reason" type="string"/>
  </message>

  <message name="login_start" origin="client" phase="login" id="0">
    <member name="name" type="string"/>
  </message>

  <message name="set_compression" origin="server" phase="login" id="3">
    <member name="least" type="varint"/>
    <remember variable="threshold" is="least"/>
  </message>

  <message name="login_success" origin="server" phase="login" id="2">
    <member name="uuid_text" type="string" guard="protocol &lt; 735"/>
    <member name="uuid" type="bytes" size="16" display="uuid" guard="protocol >= 735"/>
    <member name="name" type="string"/>
    <next phase="play"/>
  </message>

  <message name="chat" origin="client" phase="play" id="2" guard="protocol == 340">
    <member name="text" type="string"/>
  </message>

  <message name="chat" origin="client" phase="play" id="3" guard="protocol == 754">
    <member name="text" type="string"/>
  </message>
</protocol>

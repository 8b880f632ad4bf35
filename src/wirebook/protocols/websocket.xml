<protocol language="1" name="websocket" title="WebSocket" revision="RFC 6455" transport="tcp" port="80">
  <p>WebSocket turns an HTTP connection into a channel on which either side may send a message at any time.
    The client asks for the change with one HTTP request. Once the server has agreed, both send only the frames
    below. Over TLS the usual port is 443.</p>
  <p>This follows <a href="https://www.rfc-editor.org/rfc/rfc6455">RFC 6455</a>. The codec reads and writes
    single frames. Joining fragments, answering a <ref message="ping"/> and testing the handshake's key are left
    to the program.</p>

  <phase name="opening">HTTP, until the server has agreed.</phase>
  <phase name="open">Frames in both directions.</phase>

  <h2>Opening</h2>

  <frame phase="opening" max-size="65536"><body/></frame>

  <type name="line" type="text" encoding="latin-1" terminator="13, 10"/>

  <message name="upgrade" origin="client" phase="opening">
    <p>Asks to leave HTTP. The client must wait for <ref reply="accept"/> before it sends a frame.</p>
    <member name="method" type="text" constant="GET "/>
    <member name="target" type="text" encoding="latin-1" terminator="32" min-size="1">The path, with any
      query.</member>
    <member name="version" type="line" default="HTTP/1.1"/>
    <member name="headers" type="line" until="13, 10">Each as <code>Name: value</code>. A server needs
      <code>Host</code>, <code>Upgrade: websocket</code>, <code>Connection: Upgrade</code>,
      <code>Sec-WebSocket-Version: 13</code>, and as <code>Sec-WebSocket-Key</code> sixteen random bytes in
      Base64. No header is marked secret, so a trace shows any cookie among them.</member>
    <example bytes="474554202f6368617420485454502f312e310d0a 486f73743a20610d0a 0d0a" title="Cut down to one header">
      {"target": "/chat", "version": "HTTP/1.1", "headers": ["Host: a"]}
    </example>
  </message>

  <message name="accept" origin="server" phase="opening">
    <p>The server agrees. Frames follow at once.</p>
    <member name="status" type="text" constant="HTTP/1.1 101"/>
    <member name="reason" type="line" default=" Switching Protocols">With the space before it.</member>
    <member name="headers" type="line" until="13, 10">Beside <code>Upgrade</code> and <code>Connection</code>
      there is <code>Sec-WebSocket-Accept</code>: in Base64, the SHA-1 of the client's key followed by
      <code>258EAFA5-E914-47DA-95CA-C5AB0DC85B11</code>.</member>
    <next phase="open"/>
  </message>

  <message name="refuse" origin="server" phase="opening">
    <p>Any other HTTP response. Its content, if it has any, is not described.</p>
    <member name="protocol" type="text" constant="HTTP/"/>
    <member name="status" type="line">The rest of the line, such as <code>1.1 404 Not Found</code>.</member>
    <member name="headers" type="line" until="13, 10"/>
  </message>

  <h2>Frames</h2>

  <frame phase="open">
    <member name="final" type="bool1" default="true">No <ref message="continuation"/> follows.</member>
    <member name="compressed" type="bool1" default="false">With the extension permessage-deflate, on a
      message's first frame. The compressor keeps state from message to message, so the payload is left as it
      is.</member>
    <member name="reserved" type="u2" default="0">For other extensions.</member>
    <member name="opcode" type="u4" selects="message"/>
    <member name="masked" type="bool1" presence-of="mask"/>
    <member name="length" type="u7" escapes="126: u16, 127: u64" size-of="body"/>
    <member name="mask" type="bytes" size="4">A client must give four fresh random bytes with every frame, so
      that no proxy can be led to take a payload for HTTP. A server must give none.</member>
    <body coding="xor" key="mask"/>
  </frame>

  <message name="text" origin="both" phase="open" id="1">
    <p>A whole message of text.</p>
    <pin member="final" is="true"/>
    <pin member="compressed" is="false"/>
    <member name="text" type="text"/>
    <example origin="server" bytes="81 05 48656c6c6f">{"reserved": 0, "text": "Hello"}</example>
    <example origin="client" bytes="81 85 37fa213d 7f9f4d5158">
      {"reserved": 0, "mask": "37fa213d", "text": "Hello"}
    </example>
  </message>

  <message name="text_start" origin="both" phase="open" id="1">
    <p>The first fragment of a text. It may end inside a character, so it is bytes.</p>
    <pin member="final" is="false"/>
    <pin member="compressed" is="false"/>
    <member name="data" type="bytes"/>
    <example origin="server" bytes="01 03 48656c">{"reserved": 0, "data": "48656c"}</example>
  </message>

  <message name="compressed_text" origin="both" phase="open" id="1">
    <p>A text or its first fragment, compressed.</p>
    <pin member="compressed" is="true"/>
    <member name="data" type="bytes"/>
    <example origin="server" bytes="c1 07 f248cdc9c90700" title="Hello, from RFC 7692">
      {"final": true, "reserved": 0, "data": "f248cdc9c90700"}
    </example>
  </message>

  <message name="binary" origin="both" phase="open" id="2">
    <p>A message of bytes, or its first fragment.</p>
    <member name="data" type="bytes"/>
  </message>

  <message name="continuation" origin="both" phase="open" id="0">
    <p>The next fragment of the message that this side began last. Only <ref message="close"/>,
      <ref message="ping"/> and <ref message="pong"/> may come between fragments.</p>
    <pin member="compressed" is="false"/>
    <member name="data" type="bytes"/>
    <example origin="server" bytes="80 02 6c6f">{"final": true, "reserved": 0, "data": "6c6f"}</example>
  </message>

  <enum name="close_code" type="u16">
    <p>3000 to 3999 are registered for libraries, and 4000 to 4999 are private.</p>
    <value name="normal" is="1000"/>
    <value name="going_away" is="1001">The server is stopping, or the page was left.</value>
    <value name="protocol_error" is="1002"/>
    <value name="unsupported_data" is="1003">Text where only bytes are understood, or the reverse.</value>
    <value name="invalid_data" is="1007">Such as text that is not UTF-8.</value>
    <value name="policy_violation" is="1008"/>
    <value name="too_big" is="1009"/>
    <value name="extension_needed" is="1010"/>
    <value name="internal_error" is="1011"/>
    <value name="restarting" is="1012"/>
    <value name="try_again_later" is="1013"/>
    <value name="bad_gateway" is="1014"/>
  </enum>

  <message name="close" origin="both" phase="open" id="8">
    <p>The sender will send no more. The other side answers with its own, and the server then closes TCP.</p>
    <pin member="final" is="true"/>
    <pin member="compressed" is="false"/>
    <member name="code" type="close_code" guard="remaining"/>
    <member name="reason" type="text" max-size="123" default=""/>
    <example origin="server" bytes="88 05 03e8 627965">{"reserved": 0, "code": "normal", "reason": "bye"}</example>
  </message>

  <message name="ping" origin="both" phase="open" id="9">
    <p>Asks for a <ref reply="pong"/> with the same data.</p>
    <pin member="final" is="true"/>
    <pin member="compressed" is="false"/>
    <member name="data" type="bytes" max-size="125" default=""/>
    <example origin="server" bytes="89 05 48656c6c6f">{"reserved": 0, "data": "48656c6c6f"}</example>
  </message>

  <message name="pong" origin="both" phase="open" id="10">
    <p>Answers a <ref message="ping"/>. It may also come unasked, as a sign of life.</p>
    <pin member="final" is="true"/>
    <pin member="compressed" is="false"/>
    <member name="data" type="bytes" max-size="125" default=""/>
    <example origin="client" bytes="8a 85 37fa213d 7f9f4d5158">
      {"reserved": 0, "mask": "37fa213d", "data": "48656c6c6f"}
    </example>
  </message>
</protocol>

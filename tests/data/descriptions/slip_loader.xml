<protocol name="slip_loader" byte-order="little" transport="serial">
  <p>The commands of a boot loader in SLIP (RFC 1055), laid out as the ESP32's are.</p>
  <envelope stuffing="slip"/>
  <frame>
    <member name="direction" type="u8"/>
    <member name="command" type="u8" selects="message"/>
    <member name="size" type="u16" size-of="body"/>
    <member name="value" type="u32" default="0"/>
    <body/>
  </frame>
  <message name="read_register" origin="client" id="0x0a">
    <pin member="direction" is="0"/>
    <member name="address" type="u32"/>
  </message>
  <message name="reply" origin="server">
    <pin member="direction" is="1"/>
    <member name="status" type="bytes"/>
  </message>
</protocol>

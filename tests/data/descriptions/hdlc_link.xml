<protocol name="hdlc_link" transport="serial">
  <p>PPP in HDLC-like framing (RFC 1662), which escapes every control character until it is told otherwise.</p>
  <envelope stuffing="hdlc" escaped="0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
    22, 23, 24, 25, 26, 27, 28, 29, 30, 31"/>
  <frame max-size="1506">
    <member name="address" type="u8" constant="0xff"/>
    <member name="control" type="u8" constant="0x03"/>
    <member name="protocol" type="u16" selects="message"/>
    <body/>
    <member name="fcs" type="u16" byte-order="little" checksum-of="address..body" algorithm="crc-16/ibm-sdlc"/>
  </frame>
  <message name="link_control" origin="both" id="0xc021">
    <member name="code" type="u8"/>
    <member name="identifier" type="u8"/>
    <member name="length" type="u16" size-of="code..data"/>
    <member name="data" type="bytes"/>
  </message>
  <message name="ip" origin="both" id="0x0021"> <member name="packet" type="bytes"/> </message>
</protocol>

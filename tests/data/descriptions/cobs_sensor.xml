<protocol name="cobs_sensor" byte-order="little" transport="serial">
  <p>A sensor as hobby firmware often makes one: COBS, with a zero after each frame.</p>
  <envelope stuffing="cobs"/>
  <frame max-size="300">
    <member name="id" type="u8" selects="message"/>
    <body/>
    <member name="crc" type="u16" checksum-of="id..body" algorithm="crc-16/ibm-3740"/>
  </frame>
  <message name="reading" origin="server" id="1">
    <member name="temperature" type="i16" scale="0.01" unit="°C"/>
    <member name="samples" type="u16" repeat="rest"/>
  </message>
  <message name="log" origin="server" id="2"> <member name="line" type="text"/> </message>
  <message name="unlock" origin="client" id="3"> <member name="pin" type="text" secret="true"/> </message>
</protocol>

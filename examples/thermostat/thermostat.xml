<protocol name="thermostat" title="A thermostat" byte-order="little" transport="serial">
  <frame max-size="64">
    <member name="sync" type="bytes" size="2" constant="a55a"/>
    <member name="length" type="u8" size-of="body"/>
    <member name="id" type="u8" selects="message"/>
    <member name="sequence" type="u8"><p>An answer repeats that of its request.</p></member>
    <body/>
    <member name="crc" type="u16" checksum-of="length..body" algorithm="crc-16/ibm-3740"/>
  </frame>

  <type name="celsius" type="i16" scale="0.01" unit="°C"/>

  <enum name="mode" type="u8">
    <value name="off" is="0"/>
    <value name="heat" is="1"/>
    <value name="cool" is="2"/>
  </enum>

  <message name="get_status" origin="client" id="1"/>

  <message name="set_target" origin="client" id="2">
    <member name="mode" type="mode"/>
    <member name="target" type="celsius"/>
    <example bytes="a55a 03 02 07 01 6608 eac2">{"sequence": 7, "mode": "heat", "target": 21.5}</example>
  </message>

  <message name="get_history" origin="client" id="3"/>

  <message name="status" origin="server" id="1">
    <member name="mode" type="mode"/>
    <member name="target" type="celsius"/>
    <member name="temperature" type="celsius"/>
  </message>

  <message name="history" origin="server" id="3">
    <member name="temperatures" type="celsius" repeat="rest"><p>One an hour, the oldest first.</p></member>
  </message>

  <message name="refusal" origin="server" id="255">
    <member name="reason" type="text" encoding="ascii"/>
  </message>
</protocol>

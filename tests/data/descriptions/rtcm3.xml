<protocol name="rtcm3" transport="serial">
  <p>Corrections for satellite receivers. The id has 12 bits, and starts the body.</p>
  <frame>
    <member name="preamble" type="u8" constant="0xd3"/>
    <member name="reserved" type="u6" constant="0"/>
    <member name="length" type="u10" size-of="body"/>
    <body> <member name="number" type="u12" selects="message"/> </body>
    <member name="crc" type="u24" checksum-of="preamble..body" algorithm="crc-24/lte-a"/>
  </frame>
  <type name="coordinate" type="i38" scale="0.0001" unit="m"/>
  <message name="station_position" origin="server" id="1005">
    <member name="station" type="u12"/>
    <member name="itrf_year" type="u6"/>
    <member name="gps" type="bool1"/>
    <member name="glonass" type="bool1"/>
    <member name="galileo" type="bool1"/>
    <member name="is_virtual" type="bool1"/>
    <member name="x" type="coordinate"/>
    <member name="one_oscillator" type="bool1"/>
    <padding bits="1"/>
    <member name="y" type="coordinate"/>
    <member name="quarter_cycle" type="u2"/>
    <member name="z" type="coordinate"/>
  </message>
  <message name="antenna" origin="server" id="1007">
    <member name="station" type="u12"/>
    <member name="model" type="text" encoding="latin-1" prefix="u8"/>
    <member name="setup" type="u8"/>
  </message>
</protocol>

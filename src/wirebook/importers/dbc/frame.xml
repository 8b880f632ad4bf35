<protocol language="1" name="can" byte-order="big" transport="can">
  <frame max-size="72">
    <p>A CAN frame as SocketCAN has it in a capture. The bits of signals count from the first data byte.</p>
    <member name="can_id" type="u32" display="hex" selects="message">The top bit is set for an extended id.</member>
    <member name="length" type="u8" size-of="body"/>
    <padding size="3">The flags of CAN FD, and two reserved bytes.</padding>
    <body/>
  </frame>
</protocol>

<protocol language="1" name="modbus" title="Modbus TCP" revision="1.1b3" byte-order="big" transport="tcp" port="502">
  <p>Modbus reads and writes the data of industrial devices. The client asks and the server, the device,
    answers with the same function code or with an <ref message="exception_response"/>. It never speaks first.
    The <a href="https://www.modbus.org/">Modbus Organization</a> publishes the specification, and most
    examples here have the values of its own.</p>
  <p>A device shows up to four tables, each with the addresses 0 to 65,535. Manuals often number the entries
    from 1, behind a digit for the table: "register 40108" is the holding register at address 107.</p>
  <table>
    <tr><th>Table</th><th>An entry is</th><th>A client may</th></tr>
    <tr><td>Coils</td><td>a bit</td><td>read and write</td></tr>
    <tr><td>Discrete inputs</td><td>a bit</td><td>read</td></tr>
    <tr><td>Holding registers</td><td>16 bits</td><td>read and write</td></tr>
    <tr><td>Input registers</td><td>16 bits</td><td>read</td></tr>
  </table>

  <frame max-size="261">
    <p>The specification allows 260 bytes, but some controllers send one more.</p>
    <member name="transaction" type="u16" default="0">Chosen by the client and copied into the answer, so that
      several requests can be open at once.</member>
    <member name="protocol" type="u16" constant="0"/>
    <member name="length" type="u16" size-of="unit..body"/>
    <member name="unit" type="u8" default="255">The device behind a gateway, copied into the answer. 255 is the
      server itself, though many devices want 1.</member>
    <member name="function" type="u8" selects="message"/>
    <body/>
  </frame>

  <type name="bit" type="bool1" bit-order="low">Eight to a byte, with the lowest address in the lowest bit.</type>

  <h2>Bits</h2>

  <message name="read_coils" origin="client" id="1">
    <p>Asks for a run of coils: <ref reply="read_coils"/>.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" min="1" max="2000"/>
    <example bytes="0001 0000 0006 01 01 0013 0013">
      {"transaction": 1, "unit": 1, "address": 19, "quantity": 19}
    </example>
  </message>

  <message name="read_coils" origin="server" id="1">
    <p>The coils that were asked for. The answer does not say how many those were, so the list is filled up
      with false to a multiple of eight.</p>
    <member name="values" type="bit" prefix="u8" repeat="rest" min-count="1" max-count="2000"/>
    <example bytes="0001 0000 0006 01 01 03 cd6b05">
      {"transaction": 1, "unit": 1, "values": [true, false, true, true, false, false, true, true, true, true,
       false, true, false, true, true, false, true, false, true, false, false, false, false, false]}
    </example>
  </message>

  <message name="read_discrete_inputs" origin="client" id="2">
    <p>Asks for a run of discrete inputs: <ref reply="read_discrete_inputs"/>.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" min="1" max="2000"/>
    <example bytes="0001 0000 0006 01 02 00c4 0016">
      {"transaction": 1, "unit": 1, "address": 196, "quantity": 22}
    </example>
  </message>

  <message name="read_discrete_inputs" origin="server" id="2">
    <p>The inputs that were asked for, filled up with false to a multiple of eight.</p>
    <member name="values" type="bit" prefix="u8" repeat="rest" min-count="1" max-count="2000"/>
    <example bytes="0001 0000 0006 01 02 03 acdb35">
      {"transaction": 1, "unit": 1, "values": [false, false, true, true, false, true, false, true, true, true,
       false, true, true, false, true, true, true, false, true, false, true, true, false, false]}
    </example>
  </message>

  <enum name="coil_state" type="u16">
    <p>A server refuses any other value.</p>
    <value name="off" is="0x0000"/>
    <value name="on" is="0xff00"/>
  </enum>

  <message name="write_single_coil" origin="both" id="5">
    <p>Switches one coil. When that is done, the server sends the request back.</p>
    <member name="address" type="u16"/>
    <member name="value" type="coil_state"/>
    <example bytes="0001 0000 0006 01 05 00ac ff00">
      {"transaction": 1, "unit": 1, "address": 172, "value": "on"}
    </example>
  </message>

  <message name="write_multiple_coils" origin="client" id="15">
    <p>Switches a run of coils, and is confirmed by <ref reply="write_multiple_coils"/>.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" count-of="values"/>
    <member name="byte_count" type="u8" size-of="values"/>
    <member name="values" type="bit" min-count="1" max-count="1968"/>
    <example bytes="0001 0000 0009 01 0f 0013 000a 02 cd01">
      {"transaction": 1, "unit": 1, "address": 19, "values": [true, false, true, true, false, false, true,
       true, true, false]}
    </example>
  </message>

  <message name="write_multiple_coils" origin="server" id="15">
    <p>These coils have been written.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" min="1" max="1968"/>
    <example bytes="0001 0000 0006 01 0f 0013 000a">
      {"transaction": 1, "unit": 1, "address": 19, "quantity": 10}
    </example>
  </message>

  <h2>Registers</h2>

  <p>Wider numbers and text are spread over several registers, in an order that only the device's manual tells.</p>

  <message name="read_holding_registers" origin="client" id="3">
    <p>Asks for a run of holding registers: <ref reply="read_holding_registers"/>.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" min="1" max="125"/>
    <example bytes="0001 0000 0006 01 03 006b 0003">
      {"transaction": 1, "unit": 1, "address": 107, "quantity": 3}
    </example>
  </message>

  <message name="read_holding_registers" origin="server" id="3">
    <p>The holding registers that were asked for.</p>
    <member name="values" type="u16" prefix="u8" repeat="rest" min-count="1" max-count="125"/>
    <example bytes="0001 0000 0009 01 03 06 022b 0000 0064">
      {"transaction": 1, "unit": 1, "values": [555, 0, 100]}
    </example>
  </message>

  <message name="read_input_registers" origin="client" id="4">
    <p>Asks for a run of input registers: <ref reply="read_input_registers"/>.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" min="1" max="125"/>
    <example bytes="0001 0000 0006 01 04 0008 0001">
      {"transaction": 1, "unit": 1, "address": 8, "quantity": 1}
    </example>
  </message>

  <message name="read_input_registers" origin="server" id="4">
    <p>The input registers that were asked for.</p>
    <member name="values" type="u16" prefix="u8" repeat="rest" min-count="1" max-count="125"/>
    <example bytes="0001 0000 0005 01 04 02 000a">{"transaction": 1, "unit": 1, "values": [10]}</example>
  </message>

  <message name="write_single_register" origin="both" id="6">
    <p>Sets one holding register. When that is done, the server sends the request back.</p>
    <member name="address" type="u16"/>
    <member name="value" type="u16"/>
    <example bytes="0001 0000 0006 01 06 0001 0003">
      {"transaction": 1, "unit": 1, "address": 1, "value": 3}
    </example>
  </message>

  <message name="write_multiple_registers" origin="client" id="16">
    <p>Sets a run of holding registers, and is confirmed by <ref reply="write_multiple_registers"/>.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" count-of="values"/>
    <member name="byte_count" type="u8" size-of="values"/>
    <member name="values" type="u16" min-count="1" max-count="123"/>
    <example bytes="0001 0000 000b 01 10 0001 0002 04 000a 0102">
      {"transaction": 1, "unit": 1, "address": 1, "values": [10, 258]}
    </example>
  </message>

  <message name="write_multiple_registers" origin="server" id="16">
    <p>These registers have been written.</p>
    <member name="address" type="u16"/>
    <member name="quantity" type="u16" min="1" max="123"/>
    <example bytes="0001 0000 0006 01 10 0001 0002">
      {"transaction": 1, "unit": 1, "address": 1, "quantity": 2}
    </example>
  </message>

  <message name="mask_write_register" origin="both" id="22">
    <p>Changes some bits of a holding register in one step. The server sends the request back.</p>
    <member name="address" type="u16"/>
    <member name="and_mask" type="u16" display="hex">The bits to leave as they are.</member>
    <member name="or_mask" type="u16" display="hex">The new values of the others.</member>
    <example bytes="0001 0000 0008 01 16 0004 00f2 0025">
      {"transaction": 1, "unit": 1, "address": 4, "and_mask": 242, "or_mask": 37}
    </example>
  </message>

  <message name="read_write_multiple_registers" origin="client" id="23">
    <p>Writes one run of holding registers and then reads another: <ref reply="read_write_multiple_registers"/>.</p>
    <member name="read_address" type="u16"/>
    <member name="read_quantity" type="u16" min="1" max="125"/>
    <member name="write_address" type="u16"/>
    <member name="write_quantity" type="u16" count-of="values"/>
    <member name="byte_count" type="u8" size-of="values"/>
    <member name="values" type="u16" min-count="1" max-count="121"/>
    <example bytes="0001 0000 0011 01 17 0003 0006 000e 0003 06 00ff 00ff 00ff">
      {"transaction": 1, "unit": 1, "read_address": 3, "read_quantity": 6, "write_address": 14,
       "values": [255, 255, 255]}
    </example>
  </message>

  <message name="read_write_multiple_registers" origin="server" id="23">
    <p>The registers that were read, after the writing.</p>
    <member name="values" type="u16" prefix="u8" repeat="rest" min-count="1" max-count="125"/>
    <example bytes="0001 0000 000f 01 17 0c 00fe 0acd 0001 0003 000d 00ff">
      {"transaction": 1, "unit": 1, "values": [254, 2765, 1, 3, 13, 255]}
    </example>
  </message>

  <message name="read_fifo_queue" origin="client" id="24">
    <p>Asks for a queue of registers, without emptying it: <ref reply="read_fifo_queue"/>.</p>
    <member name="address" type="u16"/>
    <example bytes="0001 0000 0004 01 18 04de">{"transaction": 1, "unit": 1, "address": 1246}</example>
  </message>

  <message name="read_fifo_queue" origin="server" id="24">
    <p>What the queue holds.</p>
    <member name="byte_count" type="u16" size-of="quantity..values"/>
    <member name="quantity" type="u16" count-of="values"/>
    <member name="values" type="u16" max-count="31"/>
    <example bytes="0001 0000 000a 01 18 0006 0002 01b8 1284">
      {"transaction": 1, "unit": 1, "values": [440, 4740]}
    </example>
  </message>

  <h2>Files</h2>

  <p>A file is a further table of up to 10,000 registers, which are called records. Old devices may know
    only the files 1 to 10.</p>

  <struct name="file_range">
    <member name="reference_type" type="u8" constant="6"/>
    <member name="file" type="u16" min="1"/>
    <member name="record" type="u16" max="9999"/>
    <member name="quantity" type="u16"/>
  </struct>

  <struct name="file_data">
    <member name="byte_count" type="u8" size-of="reference_type..values"/>
    <member name="reference_type" type="u8" constant="6"/>
    <member name="values" type="u16" repeat="rest"/>
  </struct>

  <struct name="file_write">
    <member name="reference_type" type="u8" constant="6"/>
    <member name="file" type="u16" min="1"/>
    <member name="record" type="u16" max="9999"/>
    <member name="values" type="u16" count-prefix="u16"/>
  </struct>

  <message name="read_file_record" origin="client" id="20">
    <p>Asks for runs of records: <ref reply="read_file_record"/>.</p>
    <member name="ranges" type="file_range" prefix="u8" repeat="rest" min-count="1"/>
    <example bytes="0001 0000 0011 01 14 0e 06 0004 0001 0002 06 0003 0009 0002">
      {"transaction": 1, "unit": 1, "ranges": [{"file": 4, "record": 1, "quantity": 2}, {"file": 3,
       "record": 9, "quantity": 2}]}
    </example>
  </message>

  <message name="read_file_record" origin="server" id="20">
    <p>The records of each run, in the order of the request.</p>
    <member name="ranges" type="file_data" prefix="u8" repeat="rest" min-count="1"/>
    <example bytes="0001 0000 000f 01 14 0c 05 06 0dfe 0020 05 06 33cd 0040">
      {"transaction": 1, "unit": 1, "ranges": [{"values": [3582, 32]}, {"values": [13261, 64]}]}
    </example>
  </message>

  <message name="write_file_record" origin="both" id="21">
    <p>Sets runs of records. The server sends the request back.</p>
    <member name="ranges" type="file_write" prefix="u8" repeat="rest" min-count="1"/>
    <example bytes="0001 0000 0010 01 15 0d 06 0004 0007 0003 06af 04be 100d">
      {"transaction": 1, "unit": 1, "ranges": [{"file": 4, "record": 7, "values": [1711, 1214, 4109]}]}
    </example>
  </message>

  <h2>The device itself</h2>

  <p>Functions 7, 8, 11, 12 and 17 are meant for serial lines, though a gateway may pass them on.</p>

  <message name="read_exception_status" origin="client" id="7">
    <p>Asks for the device's eight alarm bits: <ref reply="read_exception_status"/>.</p>
    <example bytes="0001 0000 0002 01 07">{"transaction": 1, "unit": 1}</example>
  </message>

  <message name="read_exception_status" origin="server" id="7">
    <p>The alarm bits. Each device gives them its own meanings.</p>
    <member name="status" type="u8" display="hex"/>
    <example bytes="0001 0000 0003 01 07 6d">{"transaction": 1, "unit": 1, "status": 109}</example>
  </message>

  <message name="diagnostics" origin="both" id="8">
    <p>Tests the line or reads one of its counters. The answer, if any, has the same form.</p>
    <member name="sub_function" type="u16">0 echoes the data, 1 restarts the port, 4 silences the device
      until then, 10 clears the counters and 11 to 18 read them.</member>
    <member name="data" type="bytes" max-size="250"/>
    <example bytes="0001 0000 0006 01 08 0000 a537">
      {"transaction": 1, "unit": 1, "sub_function": 0, "data": "a537"}
    </example>
  </message>

  <message name="get_comm_event_counter" origin="client" id="11">
    <p>Asks how many requests have succeeded: <ref reply="get_comm_event_counter"/>.</p>
    <example bytes="0001 0000 0002 01 0b">{"transaction": 1, "unit": 1}</example>
  </message>

  <message name="get_comm_event_counter" origin="server" id="11">
    <p>The count of requests that have succeeded.</p>
    <member name="status" type="u16" display="hex">0xffff while an earlier command is still running, else 0.</member>
    <member name="event_count" type="u16"/>
    <example bytes="0001 0000 0006 01 0b ffff 0108">
      {"transaction": 1, "unit": 1, "status": 65535, "event_count": 264}
    </example>
  </message>

  <message name="get_comm_event_log" origin="client" id="12">
    <p>Asks what has lately happened on the line: <ref reply="get_comm_event_log"/>.</p>
    <example bytes="0001 0000 0002 01 0c">{"transaction": 1, "unit": 1}</example>
  </message>

  <message name="get_comm_event_log" origin="server" id="12">
    <p>The line's counters and its latest events.</p>
    <member name="byte_count" type="u8" size-of="status..events"/>
    <member name="status" type="u16" display="hex"/>
    <member name="event_count" type="u16"/>
    <member name="message_count" type="u16"/>
    <member name="events" type="bytes" max-size="64">A byte for each, the newest first.</member>
    <example bytes="0001 0000 000b 01 0c 08 0000 0108 0121 2000">
      {"transaction": 1, "unit": 1, "status": 0, "event_count": 264, "message_count": 289, "events": "2000"}
    </example>
  </message>

  <message name="report_server_id" origin="client" id="17">
    <p>Asks what kind of device this is: <ref reply="report_server_id"/>.</p>
    <example bytes="0001 0000 0002 01 11">{"transaction": 1, "unit": 1}</example>
  </message>

  <message name="report_server_id" origin="server" id="17">
    <p>The device's own account of itself.</p>
    <member name="data" type="bytes" prefix="u8">An id of a length that the maker chose, then 0xff if the
      device is running or 0 if not, then perhaps more.</member>
    <example bytes="0001 0000 0005 01 11 02 2aff">{"transaction": 1, "unit": 1, "data": "2aff"}</example>
  </message>

  <enum name="identification_scope" type="u8">
    <value name="basic" is="1">Objects 0 to 2: the vendor, the product code and the revision.</value>
    <value name="regular" is="2">Up to object 0x7f.</value>
    <value name="extended" is="3">The maker's own objects too.</value>
    <value name="single" is="4">Only the object that is named.</value>
  </enum>

  <struct name="device_object">
    <member name="object_id" type="u8"/>
    <member name="value" type="bytes" prefix="u8">ASCII in the objects below 0x80.</member>
  </struct>

  <message name="read_device_identification" origin="client" id="43">
    <p>Asks for the device's name plate: <ref reply="read_device_identification"/>.</p>
    <member name="interface" type="u8" constant="14"/>
    <member name="scope" type="identification_scope" default="basic"/>
    <member name="object_id" type="u8" default="0">Where to start.</member>
    <example bytes="0001 0000 0005 01 2b 0e 01 00">
      {"transaction": 1, "unit": 1, "scope": "basic", "object_id": 0}
    </example>
  </message>

  <message name="read_device_identification" origin="server" id="43">
    <p>As many of the objects as fit in one frame.</p>
    <member name="interface" type="u8" constant="14"/>
    <member name="scope" type="identification_scope"/>
    <member name="conformity" type="u8" display="hex">The widest scope that the device has, plus 0x80 if it
      gives single objects.</member>
    <member name="more_follows" type="u8" display="hex" default="0">0xff if the client should ask again, from
      the next object.</member>
    <member name="next_object_id" type="u8" default="0"/>
    <member name="objects" type="device_object" count-prefix="u8"/>
    <example bytes="0001 0000 0017 01 2b 0e 01 01 00 00 03 00 04 41636d65 01 02 5031 02 03 312e30">
      {"transaction": 1, "unit": 1, "scope": "basic", "conformity": 1, "more_follows": 0, "next_object_id": 0,
       "objects": [{"object_id": 0, "value": "41636d65"}, {"object_id": 1, "value": "5031"},
       {"object_id": 2, "value": "312e30"}]}
    </example>
  </message>

  <h2>Everything else</h2>

  <message name="other_request" origin="client">
    <p>A request that fits none of the above: a maker's own function, or a known one with a quantity or a
      length that is not allowed. A server owes it an <ref reply="exception_response"/> all the same, so it
      decodes, and keeps its transaction and unit.</p>
    <member name="data" type="bytes"/>
    <example bytes="0001 0000 0006 01 03 0000 007e">
      {"transaction": 1, "unit": 1, "function": 3, "data": "0000007e"}
    </example>
  </message>

  <enum name="exception_code" type="u8">
    <value name="illegal_function" is="1">The server does not offer this function.</value>
    <value name="illegal_data_address" is="2">Some of the addresses do not exist.</value>
    <value name="illegal_data_value" is="3">A quantity, a length or a coil state is not allowed.</value>
    <value name="server_device_failure" is="4">The device tried, and failed.</value>
    <value name="acknowledge" is="5">The work has begun and will take long.</value>
    <value name="server_device_busy" is="6">Ask again later.</value>
    <value name="memory_parity_error" is="8">A file is damaged.</value>
    <value name="gateway_path_unavailable" is="10">The gateway has no way to that unit.</value>
    <value name="gateway_target_failed_to_respond" is="11">The unit did not answer the gateway.</value>
  </enum>

  <message name="exception_response" origin="server" id="0x80" mask="0x80">
    <p>Refuses a request. Its <code>function</code> is the request's, plus 0x80.</p>
    <member name="code" type="exception_code"/>
    <example bytes="0001 0000 0003 01 81 02">
      {"transaction": 1, "unit": 1, "function": 129, "code": "illegal_data_address"}
    </example>
  </message>

  <message name="other_response" origin="server" id="0" mask="0x80">
    <p>The answer to a maker's own function, or to an interface of function 43 that is not described above.</p>
    <member name="data" type="bytes"/>
    <rule holds="not (function in (1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 15, 16, 17, 20, 21, 22, 23, 24))">the answer
      to a standard function must have its form</rule>
    <example bytes="0001 0000 0004 01 41 aabb">{"transaction": 1, "unit": 1, "function": 65, "data": "aabb"}</example>
  </message>
</protocol>

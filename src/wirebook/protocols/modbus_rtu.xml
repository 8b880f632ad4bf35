<protocol language="1" name="modbus_rtu" title="Modbus RTU" revision="1.02" byte-order="big" transport="serial">
  <p>Modbus on a serial line, usually RS-485. One client asks, and the device that it names answers with the same
    function code or with an <ref message="exception_response"/>. The functions are those of Modbus TCP. The
    <a href="https://www.modbus.org/">Modbus Organization</a> publishes the specification.</p>
  <p>On the line, a pause of three and a half characters ends a frame. A computer's buffers hide such pauses, so
    here a frame ends where its message does, and is recognised by its CRC. A maker's own function, or a quantity
    that is not allowed, shows no end, and its bytes are skipped as noise.</p>

  <frame max-size="256">
    <member name="unit" type="u8" default="1">The device, from 1 to 247. A write to 0 is for all, and none
      answers it.</member>
    <member name="function" type="u8" selects="message"/>
    <body/>
    <member name="crc" type="u16" byte-order="little" checksum-of="unit..body" algorithm="crc-16/modbus">The only
      number that has its low byte first.</member>
  </frame>

  <h2>Functions</h2>

  <include file="modbus.xml" messages="read_coils, read_discrete_inputs, write_single_coil, write_multiple_coils,
    read_holding_registers, read_input_registers, write_single_register, write_multiple_registers,
    mask_write_register, read_write_multiple_registers, read_fifo_queue, read_file_record, write_file_record,
    read_exception_status, get_comm_event_counter, get_comm_event_log, report_server_id,
    read_device_identification, exception_response">
    <example message="read_coils" origin="client" bytes="01 01 0013 0013 8c02">
      {"unit": 1, "address": 19, "quantity": 19}
    </example>
    <example message="read_coils" origin="server" bytes="01 01 03 cd6b05 4282">
      {"unit": 1, "values": [true, false, true, true, false, false, true, true, true, true, false, true,
       false, true, true, false, true, false, true, false, false, false, false, false]}
    </example>
    <example message="read_discrete_inputs" origin="client" bytes="01 02 00c4 0016 b839">
      {"unit": 1, "address": 196, "quantity": 22}
    </example>
    <example message="read_discrete_inputs" origin="server" bytes="01 02 03 acdb35 2288">
      {"unit": 1, "values": [false, false, true, true, false, true, false, true, true, true, false, true,
       true, false, true, true, true, false, true, false, true, true, false, false]}
    </example>
    <example message="write_single_coil" bytes="01 05 00ac ff00 4c1b">
      {"unit": 1, "address": 172, "value": "on"}
    </example>
    <example message="write_multiple_coils" origin="client" bytes="01 0f 0013 000a 02 cd01 72cb">
      {"unit": 1, "address": 19, "values": [true, false, true, true, false, false, true, true, true, false]}
    </example>
    <example message="write_multiple_coils" origin="server" bytes="01 0f 0013 000a 2409">
      {"unit": 1, "address": 19, "quantity": 10}
    </example>
    <example message="read_holding_registers" origin="client" bytes="01 03 006b 0003 7417">
      {"unit": 1, "address": 107, "quantity": 3}
    </example>
    <example message="read_holding_registers" origin="server" bytes="01 03 06 022b 0000 0064 057a">
      {"unit": 1, "values": [555, 0, 100]}
    </example>
    <example message="read_input_registers" origin="client" bytes="01 04 0008 0001 b008">
      {"unit": 1, "address": 8, "quantity": 1}
    </example>
    <example message="read_input_registers" origin="server" bytes="01 04 02 000a 3937">
      {"unit": 1, "values": [10]}
    </example>
    <example message="write_single_register" bytes="01 06 0001 0003 980b">
      {"unit": 1, "address": 1, "value": 3}
    </example>
    <example message="write_multiple_registers" origin="client" bytes="01 10 0001 0002 04 000a 0102 9230">
      {"unit": 1, "address": 1, "values": [10, 258]}
    </example>
    <example message="write_multiple_registers" origin="server" bytes="01 10 0001 0002 1008">
      {"unit": 1, "address": 1, "quantity": 2}
    </example>
    <example message="mask_write_register" bytes="01 16 0004 00f2 0025 67ee">
      {"unit": 1, "address": 4, "and_mask": 242, "or_mask": 37}
    </example>
    <example message="read_write_multiple_registers" origin="client"
      bytes="01 17 0003 0006 000e 0003 06 00ff 00ff 00ff 4691">
      {"unit": 1, "read_address": 3, "read_quantity": 6, "write_address": 14, "values": [255, 255, 255]}
    </example>
    <example message="read_write_multiple_registers" origin="server"
      bytes="01 17 0c 00fe 0acd 0001 0003 000d 00ff 1d79">
      {"unit": 1, "values": [254, 2765, 1, 3, 13, 255]}
    </example>
    <example message="read_fifo_queue" origin="client" bytes="01 18 04de 0347">
      {"unit": 1, "address": 1246}
    </example>
    <example message="read_fifo_queue" origin="server" bytes="01 18 0006 0002 01b8 1284 1918">
      {"unit": 1, "values": [440, 4740]}
    </example>
    <example message="read_file_record" origin="client" bytes="01 14 0e 06 0004 0001 0002 06 0003 0009 0002 f4fd">
      {"unit": 1, "ranges": [{"file": 4, "record": 1, "quantity": 2}, {"file": 3, "record": 9,
       "quantity": 2}]}
    </example>
    <example message="read_file_record" origin="server" bytes="01 14 0c 05 06 0dfe 0020 05 06 33cd 0040 79a1">
      {"unit": 1, "ranges": [{"values": [3582, 32]}, {"values": [13261, 64]}]}
    </example>
    <example message="write_file_record" bytes="01 15 0d 06 0004 0007 0003 06af 04be 100d d60b">
      {"unit": 1, "ranges": [{"file": 4, "record": 7, "values": [1711, 1214, 4109]}]}
    </example>
    <example message="read_exception_status" origin="client" bytes="01 07 41e2">{"unit": 1}</example>
    <example message="read_exception_status" origin="server" bytes="01 07 6d e3dd">
      {"unit": 1, "status": 109}
    </example>
    <example message="get_comm_event_counter" origin="client" bytes="01 0b 41e7">{"unit": 1}</example>
    <example message="get_comm_event_counter" origin="server" bytes="01 0b ffff 0108 a479">
      {"unit": 1, "status": 65535, "event_count": 264}
    </example>
    <example message="get_comm_event_log" origin="client" bytes="01 0c 0025">{"unit": 1}</example>
    <example message="get_comm_event_log" origin="server" bytes="01 0c 08 0000 0108 0121 2000 0dc1">
      {"unit": 1, "status": 0, "event_count": 264, "message_count": 289, "events": "2000"}
    </example>
    <example message="report_server_id" origin="client" bytes="01 11 c02c">{"unit": 1}</example>
    <example message="report_server_id" origin="server" bytes="01 11 02 2aff e21c">
      {"unit": 1, "data": "2aff"}
    </example>
    <example message="read_device_identification" origin="client" bytes="01 2b 0e 01 00 7077">
      {"unit": 1, "scope": "basic", "object_id": 0}
    </example>
    <example message="read_device_identification" origin="server"
      bytes="01 2b 0e 01 01 00 00 03 00 04 41636d65 01 02 5031 02 03 312e30 b6ac">
      {"unit": 1, "scope": "basic", "conformity": 1, "more_follows": 0, "next_object_id": 0,
       "objects": [{"object_id": 0, "value": "41636d65"}, {"object_id": 1, "value": "5031"}, {"object_id": 2,
       "value": "312e30"}]}
    </example>
    <example message="exception_response" bytes="01 81 02 c191">
      {"unit": 1, "function": 129, "code": "illegal_data_address"}
    </example>
  </include>

  <message name="diagnostics" origin="both" id="8">
    <p>Tests the line or reads one of its counters. The answer, if any, has the same form.</p>
    <member name="sub_function" type="u16">0 echoes the data, 1 restarts the port, 4 silences the device
      until then, 10 clears the counters and 11 to 18 read them.</member>
    <member name="data" type="bytes" size="2">An echo may have more, but nothing would show where that ends.</member>
    <example bytes="01 08 0000 a537 da8d">{"unit": 1, "sub_function": 0, "data": "a537"}</example>
  </message>
</protocol>

<protocol language="1" name="postgresql" title="PostgreSQL" revision="3" byte-order="big" transport="tcp" port="5432">
  <p>How a client talks to a PostgreSQL server, in
    <a href="https://www.postgresql.org/docs/current/protocol.html">version 3 of its protocol</a>, which all servers
    since 7.4 speak. Replication runs inside <ref message="copy_data"/>, whose content is not described. The codec
    follows a connection through its opening and authentication. It does not check the order of messages after that.</p>
  <p>What authenticates a client is marked secret. The text of a query is not, although it may hold a password.</p>

  <phase name="startup">The client says what it wants.</phase>
  <phase name="negotiation">The server says, in one byte, whether it will encrypt.</phase>
  <phase name="tls" after-tls="startup"/>
  <phase name="gss_encrypted">All that follows is wrapped by GSSAPI.</phase>
  <phase name="authentication">The server asks for proof, or lets the client in. What it asks for puts the client
    in one of the next four phases, since all answers have the same id.</phase>
  <phase name="password"/>
  <phase name="sasl_choice"/>
  <phase name="sasl"/>
  <phase name="gss"/>
  <phase name="ready">Queries and their results, once the server has sent <ref message="ready_for_query"/>.</phase>

  <frame max-size="0x40000000">
    <member name="type" type="u8" display="char" selects="message"/>
    <member name="length" type="u32" size-of="length..body"/>
    <body/>
  </frame>

  <frame origin="client" phase="startup" max-size="10004">
    <p>A client's first message has no type. Requests that are no version have the major number 1234.</p>
    <member name="length" type="u32" size-of="length..body"/>
    <member name="major" type="u16" selects="message"/>
    <member name="minor" type="u16" default="0"/>
    <body/>
  </frame>

  <frame origin="server" phase="negotiation">
    <member name="answer" type="u8" display="char" selects="message"/>
    <body/>
  </frame>

  <frame phase="gss_encrypted" max-size="16388">
    <member name="length" type="u32" size-of="body"/>
    <body/>
  </frame>

  <type name="string" type="text" terminator="0" invalid="keep">In the connection's <code>client_encoding</code>.
    It is read as UTF-8, and bytes that are not are kept.</type>
  <type name="value" type="bytes" prefix="i32" null="-1">A column or a parameter, as text or in its type's binary
    form. SQL's NULL is null.</type>
  <type name="oid" type="u32">The number of a row in a system catalogue. Among types, 23 is <code>integer</code> and
    25 is <code>text</code>.</type>
  <type name="cancel_key" type="bytes" min-size="4" max-size="256" secret="true">Four bytes before version 3.2.</type>
  <enum name="format" type="u16"> <value name="text" is="0"/> <value name="binary" is="1"/> </enum>

  <h2>Opening</h2>

  <struct name="parameter">
    <member name="name" type="string" min-size="1"/>
    <member name="value" type="string"/>
  </struct>

  <message name="startup" origin="client" id="3" phase="startup">
    <p>Opens a session. <code>user</code> must be among the parameters. <code>database</code> is by default the
      same, and any other name sets that run-time parameter.</p>
    <member name="parameters" type="parameter" until="0"/>
    <next phase="authentication"/>
    <example bytes="00000012 0003 0000 7573657200 616e6e00 00">
      {"minor": 0, "parameters": [{"name": "user", "value": "ann"}]}
    </example>
  </message>

  <message name="ssl_request" origin="client" id="1234" phase="startup">
    <p>Asks for TLS. The answer is <ref reply="ssl_accepted"/> or <ref reply="encryption_refused"/>.</p>
    <pin member="minor" is="5679"/>
    <next phase="negotiation"/>
    <example bytes="00000008 04d2 162f">{}</example>
  </message>

  <message name="gssenc_request" origin="client" id="1234" phase="startup">
    <p>Asks for encryption by GSSAPI. The answer is <ref reply="gssenc_accepted"/> or
      <ref reply="encryption_refused"/>.</p>
    <pin member="minor" is="5680"/>
    <next phase="negotiation"/>
    <example bytes="00000008 04d2 1630">{}</example>
  </message>

  <message name="ssl_accepted" origin="server" id="'S'" phase="negotiation">
    <p>The client now starts the handshake. Bytes that have come behind this one must not be trusted.</p>
    <next phase="tls"/>
    <example bytes="53">{}</example>
  </message>

  <message name="gssenc_accepted" origin="server" id="'G'" phase="negotiation">
    <p>The client now starts to set up a security context.</p>
    <next phase="gss_encrypted"/>
    <example bytes="47">{}</example>
  </message>

  <message name="encryption_refused" origin="server" id="'N'" phase="negotiation">
    <p>The client may go on in the clear, ask for the other kind, or hang up.</p>
    <next phase="startup"/>
    <example bytes="4e">{}</example>
  </message>

  <message name="gss_wrapped" origin="both" phase="gss_encrypted">
    <p>A token that sets up the context, or a piece of the encrypted stream.</p>
    <member name="data" type="unknown" secret="true"/>
    <example bytes="00000002 6000">{"data": "6000"}</example>
  </message>

  <message name="cancel_request" origin="client" id="1234" phase="startup">
    <p>On a connection of its own: asks to stop what another session is doing, by that one's
      <ref message="backend_key_data"/>. The server hangs up without an answer.</p>
    <pin member="minor" is="5678"/>
    <member name="process" type="u32"/>
    <member name="key" type="cancel_key"/>
    <example bytes="00000010 04d2 162e 00000007 0a0b0c0d">{"process": 7, "key": "0a0b0c0d"}</example>
  </message>

  <message name="negotiate_protocol_version" origin="server" id="'v'" phase="authentication">
    <p>The server lacks the minor version that was asked for, or some options that start with <code>_pq_.</code>,
      and goes on without.</p>
    <member name="newest" type="u32" display="hex">The version that it has. Some servers send only the minor number.</member>
    <member name="unknown_options" type="string" count-prefix="u32"/>
    <example bytes="76 0000000c 0003000000000000">{"newest": 196608, "unknown_options": []}</example>
  </message>

  <h2>Authentication</h2>

  <message name="authentication_ok" origin="server" id="'R'" phase="authentication">
    <p>The client is in. Parameters and a key follow, and then <ref message="ready_for_query"/>.</p>
    <member name="code" type="u32" constant="0"/>
    <next phase="ready"/>
    <example bytes="52 00000008 00000000">{}</example>
  </message>

  <message name="authentication_cleartext_password" origin="server" id="'R'" phase="authentication">
    <p>Asks for the <ref reply="password"/> as it is.</p>
    <member name="code" type="u32" constant="3"/>
    <next phase="password" for="receiver"/>
    <example bytes="52 00000008 00000003">{}</example>
  </message>

  <message name="authentication_md5_password" origin="server" id="'R'" phase="authentication">
    <p>Asks for a <ref reply="password"/> of <code>md5</code> and then, in hex, MD5(hex(MD5(password + user)) +
      salt).</p>
    <member name="code" type="u32" constant="5"/>
    <member name="salt" type="bytes" size="4"/>
    <next phase="password" for="receiver"/>
    <example bytes="52 0000000c 0000000501020304">{"salt": "01020304"}</example>
  </message>

  <message name="authentication_sasl" origin="server" id="'R'" phase="authentication">
    <p>Offers mechanisms, the best first. The answer is <ref reply="sasl_initial_response"/>.</p>
    <member name="code" type="u32" constant="10"/>
    <member name="mechanisms" type="string" until="0"/>
    <next phase="sasl_choice" for="receiver"/>
    <example bytes="52 00000017 0000000a534352414d2d5348412d3235360000">{"mechanisms": ["SCRAM-SHA-256"]}</example>
  </message>

  <message name="authentication_sasl_continue" origin="server" id="'R'" phase="authentication">
    <p>A challenge, answered by <ref reply="sasl_response"/>.</p>
    <member name="code" type="u32" constant="11"/>
    <member name="data" type="bytes" secret="true"/>
    <next phase="sasl" for="receiver"/>
    <example bytes="52 0000000b 0000000b723d61">{"data": "723d61"}</example>
  </message>

  <message name="authentication_sasl_final" origin="server" id="'R'" phase="authentication">
    <p>The server's own proof, with which passwords could be tried.</p>
    <member name="code" type="u32" constant="12"/>
    <member name="data" type="bytes" secret="true"/>
    <example bytes="52 0000000b 0000000c763d61">{"data": "763d61"}</example>
  </message>

  <message name="authentication_gss" origin="server" id="'R'" phase="authentication">
    <p>Asks for a <ref reply="gss_response"/> of GSSAPI.</p>
    <member name="code" type="u32" constant="7"/>
    <next phase="gss" for="receiver"/>
    <example bytes="52 00000008 00000007">{}</example>
  </message>

  <message name="authentication_sspi" origin="server" id="'R'" phase="authentication">
    <p>Asks for a <ref reply="gss_response"/> of Windows's SSPI.</p>
    <member name="code" type="u32" constant="9"/>
    <next phase="gss" for="receiver"/>
    <example bytes="52 00000008 00000009">{}</example>
  </message>

  <message name="authentication_gss_continue" origin="server" id="'R'" phase="authentication">
    <p>A token of GSSAPI or SSPI, which may need another <ref reply="gss_response"/>.</p>
    <member name="code" type="u32" constant="8"/>
    <member name="data" type="bytes" secret="true"/>
    <next phase="gss" for="receiver"/>
    <example bytes="52 00000009 0000000860">{"data": "60"}</example>
  </message>

  <message name="password" origin="client" id="'p'" phase="password">
    <p>In the clear or hashed, as the server asked.</p>
    <member name="password" type="string" secret="true"/>
    <example bytes="70 00000007 707700">{"password": "pw"}</example>
  </message>

  <message name="sasl_initial_response" origin="client" id="'p'" phase="sasl_choice">
    <p>Picks a mechanism, and starts it.</p>
    <member name="mechanism" type="string"/>
    <member name="data" type="value" secret="true"/>
    <next phase="sasl" for="sender"/>
    <example bytes="70 0000000d 5800000000036e2c2c">{"mechanism": "X", "data": "6e2c2c"}</example>
  </message>

  <message name="sasl_response" origin="client" id="'p'" phase="sasl">
    <p>As the mechanism defines it.</p>
    <member name="data" type="bytes" secret="true"/>
    <example bytes="70 00000007 703d61">{"data": "703d61"}</example>
  </message>

  <message name="gss_response" origin="client" id="'p'" phase="gss">
    <p>A token.</p>
    <member name="data" type="bytes" secret="true"/>
    <example bytes="70 00000005 60">{"data": "60"}</example>
  </message>

  <h2>The session</h2>

  <message name="parameter_status" origin="server" id="'S'" phase="ready">
    <p>The value of a setting that clients need to know, such as <code>client_encoding</code>: at the start, and
      when it changes.</p>
    <member name="name" type="string"/>
    <member name="value" type="string"/>
    <example bytes="53 00000011 54696d655a6f6e650055544300">{"name": "TimeZone", "value": "UTC"}</example>
  </message>

  <message name="backend_key_data" origin="server" id="'K'" phase="ready">
    <p>What a <ref message="cancel_request"/> for this session must say.</p>
    <member name="process" type="u32"/>
    <member name="key" type="cancel_key"/>
    <example bytes="4b 0000000c 000000070a0b0c0d">{"process": 7, "key": "0a0b0c0d"}</example>
  </message>

  <enum name="transaction_status" type="u8" display="char">
    <value name="idle" is="'I'"/>
    <value name="in_transaction" is="'T'"/>
    <value name="failed" is="'E'">Queries are refused until the transaction is ended.</value>
  </enum>

  <message name="ready_for_query" origin="server" id="'Z'" phase="ready">
    <p>All is done that came up to a <ref message="query"/>, a <ref message="sync"/> or a
      <ref message="function_call"/>.</p>
    <member name="status" type="transaction_status"/>
    <example bytes="5a 00000005 49">{"status": "idle"}</example>
  </message>

  <enum name="field_code" type="u8" display="char">
    <value name="severity" is="'S'">Perhaps translated.</value>
    <value name="plain_severity" is="'V'">ERROR, FATAL, PANIC, WARNING, NOTICE, DEBUG, INFO or LOG.</value>
    <value name="sqlstate" is="'C'">Five characters, for programs.</value>
    <value name="message" is="'M'"/>
    <value name="detail" is="'D'"/>
    <value name="hint" is="'H'"/>
    <value name="position" is="'P'">In the query, in characters from 1.</value>
    <value name="internal_position" is="'p'"/>
    <value name="internal_query" is="'q'"/>
    <value name="context" is="'W'"/>
    <value name="schema" is="'s'"/>
    <value name="table" is="'t'"/>
    <value name="column" is="'c'"/>
    <value name="data_type" is="'d'"/>
    <value name="constraint" is="'n'"/>
    <value name="file" is="'F'">Of the server's source, as are the next two.</value>
    <value name="line" is="'L'"/>
    <value name="routine" is="'R'"/>
  </enum>

  <struct name="report_field">
    <member name="code" type="field_code"/>
    <member name="value" type="string"/>
  </struct>

  <message name="error_response" origin="server" id="'E'" phase="startup, authentication, ready">
    <p>Something failed. In an extended query the server then ignores all up to the next <ref message="sync"/>.
      After FATAL or PANIC it hangs up.</p>
    <member name="fields" type="report_field" until="0"/>
    <example bytes="45 0000000c 4334323630310000">{"fields": [{"code": "sqlstate", "value": "42601"}]}</example>
  </message>

  <message name="notice_response" origin="server" id="'N'" phase="startup, authentication, ready">
    <p>A warning or a remark, which may come at any time.</p>
    <member name="fields" type="report_field" until="0"/>
    <example bytes="4e 00000009 4d68690000">{"fields": [{"code": "message", "value": "hi"}]}</example>
  </message>

  <message name="notification_response" origin="server" id="'A'" phase="ready">
    <p>A <code>NOTIFY</code> on a channel that this session listens to.</p>
    <member name="process" type="u32">The sender's.</member>
    <member name="channel" type="string"/>
    <member name="payload" type="string"/>
    <example bytes="41 0000000d 000000076300686900">{"process": 7, "channel": "c", "payload": "hi"}</example>
  </message>

  <message name="terminate" origin="client" id="'X'" phase="authentication, password, sasl_choice, sasl, gss, ready">
    <p>The client is about to hang up. An open transaction is rolled back.</p>
    <example bytes="58 00000004">{}</example>
  </message>

  <h2>Simple queries</h2>

  <message name="query" origin="client" id="'Q'" phase="ready">
    <p>Runs one or more statements. Each gives a <ref reply="row_description"/> and its rows, if it has any, and a
      <ref reply="command_complete"/>. Last comes <ref reply="ready_for_query"/>.</p>
    <member name="sql" type="string"/>
    <example bytes="51 0000000d 53454c454354203100">{"sql": "SELECT 1"}</example>
  </message>

  <struct name="column">
    <member name="name" type="string"/>
    <member name="table" type="oid">0 if it is no column of a table.</member>
    <member name="number" type="i16">In that table, or 0.</member>
    <member name="type" type="oid"/>
    <member name="type_size" type="i16">In bytes. Negative if it varies.</member>
    <member name="type_modifier" type="i32">Such as a greatest length, or −1.</member>
    <member name="format" type="format"/>
  </struct>

  <message name="row_description" origin="server" id="'T'" phase="ready">
    <p>The columns of the rows that follow.</p>
    <member name="columns" type="column" count-prefix="u16"/>
    <example bytes="54 0000001a 00016e00000000000000000000170004ffffffff0000">
      {"columns": [{"name": "n", "table": 0, "number": 0, "type": 23, "type_size": 4, "type_modifier": -1, "format":
       "text"}]}
    </example>
  </message>

  <message name="data_row" origin="server" id="'D'" phase="ready">
    <p>One row of a result.</p>
    <member name="values" type="value" count-prefix="u16"/>
    <example bytes="44 0000000f 00020000000131ffffffff">{"values": ["31", null]}</example>
  </message>

  <message name="command_complete" origin="server" id="'C'" phase="ready">
    <p>A statement is done.</p>
    <member name="tag" type="string">The command, and for many a number of rows.</member>
    <example bytes="43 0000000d 53454c454354203100">{"tag": "SELECT 1"}</example>
  </message>

  <message name="empty_query_response" origin="server" id="'I'" phase="ready">
    <p>Stands for <ref message="command_complete"/> where there was no statement.</p>
    <example bytes="49 00000004">{}</example>
  </message>

  <h2>Extended queries</h2>

  <p>A <em>statement</em> is parsed text, and a <em>portal</em> is a statement with values for its parameters. Each
    has a name; the one with the empty name lasts until it is replaced. A client may send many steps without
    waiting, and ends them with <ref message="sync"/>.</p>

  <message name="parse" origin="client" id="'P'" phase="ready">
    <p>Makes a statement. The answer is <ref reply="parse_complete"/>.</p>
    <member name="statement" type="string"/>
    <member name="sql" type="string">One statement, with <code>$1</code> and so on for parameters.</member>
    <member name="parameter_types" type="oid" count-prefix="u16">The server works out those that are 0 or missing.</member>
    <example bytes="50 00000015 0053454c45435420243100000100000017">
      {"statement": "", "sql": "SELECT $1", "parameter_types": [23]}
    </example>
  </message>

  <message name="bind" origin="client" id="'B'" phase="ready">
    <p>Makes a portal. The answer is <ref reply="bind_complete"/>.</p>
    <member name="portal" type="string"/>
    <member name="statement" type="string"/>
    <member name="parameter_formats" type="format" count-prefix="u16">None if all are text, one for all, or one for each.</member>
    <member name="parameters" type="value" count-prefix="u16"/>
    <member name="result_formats" type="format" count-prefix="u16">Likewise.</member>
    <example bytes="42 00000013 000000000001000000013700010001">
      {"portal": "", "statement": "", "parameter_formats": [], "parameters": ["37"], "result_formats": ["binary"]}
    </example>
  </message>

  <enum name="target" type="u8" display="char">
    <value name="statement" is="'S'"/>
    <value name="portal" is="'P'"/>
  </enum>

  <message name="describe" origin="client" id="'D'" phase="ready">
    <p>The answer is <ref reply="row_description"/> or <ref reply="no_data"/>, and for a statement first
      <ref reply="parameter_description"/>.</p>
    <member name="target" type="target"/>
    <member name="name" type="string"/>
    <example bytes="44 00000006 5000">{"target": "portal", "name": ""}</example>
  </message>

  <message name="execute" origin="client" id="'E'" phase="ready">
    <p>Runs a portal. Its rows end with <ref reply="command_complete"/> or <ref reply="portal_suspended"/>.</p>
    <member name="portal" type="string"/>
    <member name="max_rows" type="i32" default="0">0 sets no limit.</member>
    <example bytes="45 00000009 0000000000">{"portal": "", "max_rows": 0}</example>
  </message>

  <message name="close" origin="client" id="'C'" phase="ready">
    <p>Drops a statement or a portal, if there is one. The answer is <ref reply="close_complete"/>.</p>
    <member name="target" type="target"/>
    <member name="name" type="string"/>
    <example bytes="43 00000007 537300">{"target": "statement", "name": "s"}</example>
  </message>

  <message name="flush" origin="client" id="'H'" phase="ready">
    <p>Asks for the answers that the server has held back.</p>
    <example bytes="48 00000004">{}</example>
  </message>

  <message name="sync" origin="client" id="'S'" phase="ready">
    <p>Ends a series of steps, and commits it unless a transaction was begun. The answer is
      <ref reply="ready_for_query"/>.</p>
    <example bytes="53 00000004">{}</example>
  </message>

  <message name="parse_complete" origin="server" id="'1'" phase="ready">
    <p>Answers <ref message="parse"/>.</p>
    <example bytes="31 00000004">{}</example>
  </message>

  <message name="bind_complete" origin="server" id="'2'" phase="ready">
    <p>Answers <ref message="bind"/>.</p>
    <example bytes="32 00000004">{}</example>
  </message>

  <message name="close_complete" origin="server" id="'3'" phase="ready">
    <p>Answers <ref message="close"/>.</p>
    <example bytes="33 00000004">{}</example>
  </message>

  <message name="parameter_description" origin="server" id="'t'" phase="ready">
    <p>The types of a statement's parameters.</p>
    <member name="types" type="oid" count-prefix="u16"/>
    <example bytes="74 0000000a 000100000017">{"types": [23]}</example>
  </message>

  <message name="no_data" origin="server" id="'n'" phase="ready">
    <p>What was described gives no rows.</p>
    <example bytes="6e 00000004">{}</example>
  </message>

  <message name="portal_suspended" origin="server" id="'s'" phase="ready">
    <p>The limit of rows is reached. Another <ref message="execute"/> goes on.</p>
    <example bytes="73 00000004">{}</example>
  </message>

  <h2>COPY</h2>

  <message name="copy_in_response" origin="server" id="'G'" phase="ready">
    <p>The client is to send <ref reply="copy_data"/>, and then <ref reply="copy_done"/> or
      <ref reply="copy_fail"/>.</p>
    <member name="is_binary" type="bool"/>
    <member name="column_formats" type="format" count-prefix="u16"/>
    <example bytes="47 00000009 0000010000">{"is_binary": false, "column_formats": ["text"]}</example>
  </message>

  <message name="copy_out_response" origin="server" id="'H'" phase="ready">
    <p>The server will send a <ref message="copy_data"/> for each row, and then <ref message="copy_done"/>.</p>
    <member name="is_binary" type="bool"/>
    <member name="column_formats" type="format" count-prefix="u16"/>
    <example bytes="48 00000009 0000010000">{"is_binary": false, "column_formats": ["text"]}</example>
  </message>

  <message name="copy_both_response" origin="server" id="'W'" phase="ready">
    <p>Both sides may send <ref message="copy_data"/>, as replication does.</p>
    <member name="is_binary" type="bool"/>
    <member name="column_formats" type="format" count-prefix="u16"/>
    <example bytes="57 00000009 0000010000">{"is_binary": false, "column_formats": ["text"]}</example>
  </message>

  <message name="copy_data" origin="both" id="'d'" phase="ready">
    <p>A piece of the data. A client may cut it anywhere.</p>
    <member name="data" type="bytes"/>
    <example bytes="64 0000000a 3109616e6e0a">{"data": "3109616e6e0a"}</example>
  </message>

  <message name="copy_done" origin="both" id="'c'" phase="ready">
    <p>That was all.</p>
    <example bytes="63 00000004">{}</example>
  </message>

  <message name="copy_fail" origin="client" id="'f'" phase="ready">
    <p>Makes the <code>COPY</code> fail.</p>
    <member name="reason" type="string"/>
    <example bytes="66 00000007 6e6f00">{"reason": "no"}</example>
  </message>

  <h2>Function calls</h2>

  <message name="function_call" origin="client" id="'F'" phase="ready">
    <p>An old way to call a function, still used for large objects. The answer is
      <ref reply="function_call_response"/>.</p>
    <member name="function" type="oid"/>
    <member name="argument_formats" type="format" count-prefix="u16">None if all are text, one for all, or one for each.</member>
    <member name="arguments" type="value" count-prefix="u16"/>
    <member name="result_format" type="format" default="text"/>
    <example bytes="46 0000000e 00000059000000000000">
      {"function": 89, "argument_formats": [], "arguments": [], "result_format": "text"}
    </example>
  </message>

  <message name="function_call_response" origin="server" id="'V'" phase="ready">
    <p>The result.</p>
    <member name="result" type="value"/>
    <example bytes="56 00000009 0000000131">{"result": "31"}</example>
  </message>
</protocol>

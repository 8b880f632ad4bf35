<protocol language="1" name="mqtt" title="MQTT" revision="3.1, 3.1.1 and 5" byte-order="big" transport="tcp" port="1883">
  <p>MQTT carries messages between clients that never meet. Each client keeps one connection to a server,
    the broker. It publishes payloads under topics, and the broker passes each one to the clients whose
    subscriptions match. Over TLS the usual port is 8883.</p>
  <p>This describes all packets of
    <a href="https://docs.oasis-open.org/mqtt/mqtt/v3.1.1/mqtt-v3.1.1.html">version 3.1.1</a> and
    <a href="https://docs.oasis-open.org/mqtt/mqtt/v5.0/mqtt-v5.0.html">version 5</a>. The older 3.1 has the
    layouts of 3.1.1, under another name in <ref message="connect"/>. Either side must close the connection
    when it gets a packet that breaks the rules. The codec checks layouts, fixed bits and ranges, and the rules
    that are listed. It does not check the order of packets, the characters of strings and topics, or which
    properties a packet may have and how often.</p>

  <variable name="version" type="u8" default="4" once="true">The level that <ref message="connect"/> asked for:
    3 is version 3.1, 4 is 3.1.1, and 5 is 5.</variable>

  <frame max-size="268435460">
    <p>Only <ref message="publish"/> has a use for the three flags. In every other packet they are fixed.</p>
    <member name="type" type="u4" selects="message"/>
    <member name="dup" type="bool1" default="false">This packet may have been sent before.</member>
    <member name="qos" type="u2" max="2" default="0">The quality of service: 0 delivers at most once, 1 at
      least once and 2 exactly once.</member>
    <member name="retain" type="bool1" default="false">From a client: keep this for later subscribers. From
      the broker: this was kept, and is sent because of a new subscription.</member>
    <member name="length" type="u28" encoding="varint" size-of="body"/>
    <body/>
  </frame>

  <type name="string" type="text" prefix="u16">UTF-8, which must not hold U+0000.</type>
  <type name="binary" type="bytes" prefix="u16"/>
  <type name="topic_name" type="string" min-size="1">Levels with slashes between them, such as
    <code>home/hall/lamp</code>. It holds no <code>+</code> or <code>#</code>, and letter case matters. Names
    that start with <code>$</code> are by custom the broker's.</type>
  <type name="topic_filter" type="string" min-size="1">A topic name in which a level may be <code>+</code>,
    to match any one level. The last may be <code>#</code>, to match any number of levels, even none. A filter
    that starts with either matches no name that starts with <code>$</code>.</type>
  <type name="packet_id" type="u16" min="1">Ties an exchange's packets together. The side that starts the
    exchange picks one that it is not using; the two sides pick independently.</type>

  <h2>Properties and reasons</h2>

  <p>Version 5 adds a list of properties to most packets, and a reason to answers. Where there are no
    properties, the list is null in every version, and not empty.</p>

  <type name="properties_size" type="u28" encoding="varint"/>
  <type name="properties" type="packet_property" repeat="rest" prefix="properties_size" null="0"/>
  <type name="session_properties" type="session_property" repeat="rest" prefix="properties_size" null="0"/>

  <union name="packet_property" tag="u8">
    <p>Of a payload, a will, a subscription or an acknowledgement.</p>
    <case name="payload_format_indicator" tag="0x01"><member name="value" type="bool"/>
      The payload is UTF-8.</case>
    <case name="message_expiry_interval" tag="0x02"><member name="value" type="u32" unit="s"/>
      How long the payload is still worth delivering.</case>
    <case name="content_type" tag="0x03"><member name="value" type="string"/>
      Such as a MIME type.</case>
    <case name="response_topic" tag="0x08"><member name="value" type="string"/>
      Where to publish an answer.</case>
    <case name="correlation_data" tag="0x09"><member name="value" type="binary"/>
      To be sent back with the answer.</case>
    <case name="subscription_identifier" tag="0x0b"><member name="value" type="u28" encoding="varint" min="1"/>
      A subscriber's own number for a subscription. Deliveries carry those that matched.</case>
    <case name="will_delay_interval" tag="0x18"><member name="value" type="u32" unit="s"/>
      How long the client has to come back before its will is published.</case>
    <case name="reason_string" tag="0x1f"><member name="value" type="string"/>
      What went wrong, for people.</case>
    <case name="topic_alias" tag="0x23"><member name="value" type="u16" min="1"/>
      With a topic, gives it this number on this connection. Without one, stands for it.</case>
    <case name="user_property" tag="0x26">Means what the application wants. A name may occur again.
      <member name="name" type="string"/> <member name="value" type="string"/></case>
  </union>

  <union name="session_property" tag="u8">
    <p>Of the packets that open, authenticate and close a connection.</p>
    <case name="session_expiry_interval" tag="0x11"><member name="value" type="u32" unit="s"/>
      How long the session outlives the connection. 0xffffffff is for ever.</case>
    <case name="assigned_client_identifier" tag="0x12"><member name="value" type="string"/>
      What the broker made up for an empty client id.</case>
    <case name="server_keep_alive" tag="0x13"><member name="value" type="u16" unit="s"/>
      Overrides the client's.</case>
    <case name="authentication_method" tag="0x15"><member name="value" type="string"/>
      Starts an exchange of <ref message="auth"/>.</case>
    <case name="authentication_data" tag="0x16"><member name="value" type="binary" secret="true"/>
      As the method defines it.</case>
    <case name="request_problem_information" tag="0x17"><member name="value" type="bool"/>
      If false, acknowledgements carry no reason string or user property.</case>
    <case name="request_response_information" tag="0x19"><member name="value" type="bool"/>
      Asks for the next.</case>
    <case name="response_information" tag="0x1a"><member name="value" type="string"/>
      What this client should build its response topics from.</case>
    <case name="server_reference" tag="0x1c"><member name="value" type="string"/>
      Another broker to use.</case>
    <case name="reason_string" tag="0x1f"><member name="value" type="string"/>
      What went wrong, for people.</case>
    <case name="receive_maximum" tag="0x21"><member name="value" type="u16" min="1"/>
      How many exchanges at QoS 1 and 2 the sender of this takes at once.</case>
    <case name="topic_alias_maximum" tag="0x22"><member name="value" type="u16"/>
      The highest alias that the sender of this takes. By default, none.</case>
    <case name="maximum_qos" tag="0x24"><member name="value" type="u8" max="1"/>
      The highest that the broker takes. By default, 2.</case>
    <case name="retain_available" tag="0x25"><member name="value" type="bool"/>
      By default, true.</case>
    <case name="user_property" tag="0x26">Means what the application wants. A name may occur again.
      <member name="name" type="string"/> <member name="value" type="string"/></case>
    <case name="maximum_packet_size" tag="0x27"><member name="value" type="u32" min="1"/>
      In bytes, of what the sender of this takes.</case>
    <case name="wildcard_subscription_available" tag="0x28"><member name="value" type="bool"/>
      By default, true.</case>
    <case name="subscription_identifier_available" tag="0x29"><member name="value" type="bool"/>
      By default, true.</case>
    <case name="shared_subscription_available" tag="0x2a"><member name="value" type="bool"/>
      By default, true.</case>
  </union>

  <enum name="reason" type="u8">
    <p>From 0x80 on, a failure.</p>
    <value name="success" is="0x00"/>
    <value name="disconnect_with_will" is="0x04"/>
    <value name="no_matching_subscribers" is="0x10"/>
    <value name="no_subscription_existed" is="0x11"/>
    <value name="continue_authentication" is="0x18"/>
    <value name="reauthenticate" is="0x19"/>
    <value name="unspecified_error" is="0x80"/>
    <value name="malformed_packet" is="0x81"/>
    <value name="protocol_error" is="0x82"/>
    <value name="implementation_specific_error" is="0x83"/>
    <value name="not_authorized" is="0x87"/>
    <value name="server_busy" is="0x89"/>
    <value name="server_shutting_down" is="0x8b"/>
    <value name="bad_authentication_method" is="0x8c"/>
    <value name="keep_alive_timeout" is="0x8d"/>
    <value name="session_taken_over" is="0x8e"/>
    <value name="topic_filter_invalid" is="0x8f"/>
    <value name="topic_name_invalid" is="0x90"/>
    <value name="packet_identifier_in_use" is="0x91"/>
    <value name="packet_identifier_not_found" is="0x92"/>
    <value name="receive_maximum_exceeded" is="0x93"/>
    <value name="topic_alias_invalid" is="0x94"/>
    <value name="packet_too_large" is="0x95"/>
    <value name="message_rate_too_high" is="0x96"/>
    <value name="quota_exceeded" is="0x97"/>
    <value name="administrative_action" is="0x98"/>
    <value name="payload_format_invalid" is="0x99"/>
    <value name="retain_not_supported" is="0x9a"/>
    <value name="qos_not_supported" is="0x9b"/>
    <value name="use_another_server" is="0x9c"/>
    <value name="server_moved" is="0x9d"/>
    <value name="shared_subscriptions_not_supported" is="0x9e"/>
    <value name="connection_rate_exceeded" is="0x9f"/>
    <value name="maximum_connect_time" is="0xa0"/>
    <value name="subscription_identifiers_not_supported" is="0xa1"/>
    <value name="wildcard_subscriptions_not_supported" is="0xa2"/>
  </enum>

  <h2>Connecting</h2>

  <struct name="will">
    <p>What the broker publishes for a client whose connection ends without a <ref message="disconnect"/>.</p>
    <member name="topic" type="topic_name"/>
    <member name="payload" type="binary"/>
  </struct>

  <message name="connect" origin="client" id="1">
    <p>The first packet of every connection, and sent only once. The client need not wait for the
      <ref reply="connack"/> before it sends more.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="name_size" type="u16" size-of="protocol_name"/>
    <member name="protocol_name" type="text" encoding="ascii" default="MQTT"><code>MQIsdp</code> at level 3. Only
      its size is checked.</member>
    <member name="level" type="u8" default="4">3 means version 3.1, 4 means 3.1.1, and 5 means 5. A bridge between
      brokers may add 0x80.</member>
    <member name="has_user_name" type="bool1" default="false"/>
    <member name="has_password" type="bool1" default="false">Before version 5, allowed only with a user
      name.</member>
    <member name="will_retain" type="bool1" default="false"/>
    <member name="will_qos" type="u2" max="2" default="0"/>
    <member name="has_will" type="bool1" default="false"/>
    <member name="clean_session" type="bool1" default="true">Start afresh, and keep nothing afterwards. If
      false, the broker keeps the subscriptions and the undelivered messages of this client id between
      connections. In version 5 it only starts afresh, and a property says how long the session is kept.</member>
    <member name="reserved" type="u1" constant="0"/>
    <member name="keep_alive" type="u16" default="0">The longest that the client will stay silent, in seconds.
      The broker hangs up after one and a half times this. 0 sets no limit.</member>
    <member name="properties" type="session_properties" guard="level % 0x80 == 5"/>
    <member name="client_id" type="string">Names the session; an older connection with the same id is closed.
      A broker must take 1 to 23 ASCII letters and digits. With a clean session, it may take an empty id and
      make one up.</member>
    <member name="will_properties" type="properties" guard="has_will and level % 0x80 == 5"/>
    <member name="will" type="will" guard="has_will"/>
    <member name="user_name" type="string" guard="has_user_name"/>
    <member name="password" type="binary" guard="has_password and (has_user_name or level % 0x80 == 5)"
            secret="true">Readable on the wire, unless that is TLS.</member>
    <rule holds="has_will or not (will_retain or will_qos)">Without a will, its flags are zero.</rule>
    <rule holds="name_size == (6 if level % 0x80 == 3 else 4)">The name is MQIsdp at level 3, and else MQTT.</rule>
    <remember variable="version" is="level % 0x80"/>
    <example title="The least that a client can say" bytes="10 0c 0004 4d515454 04 02 003c 0000">
      {"level": 4, "has_user_name": false, "has_password": false, "will_retain": false, "will_qos": 0,
       "has_will": false, "clean_session": true, "keep_alive": 60, "client_id": ""}
    </example>
    <example title="With a will and a password"
             bytes="10 20 0004 4d515454 04 ce 000a 0002 6331 0003 612f62 0003 627965 0003 616e6e 0001 78">
      {"level": 4, "has_user_name": true, "has_password": true, "will_retain": false, "will_qos": 1,
       "has_will": true, "clean_session": true, "keep_alive": 10, "client_id": "c1",
       "will": {"topic": "a/b", "payload": "627965"}, "user_name": "ann", "password": "78"}
    </example>
    <example title="Version 3.1" bytes="10 10 0006 4d5149736470 03 02 003c 0002 6331">
      {"protocol_name": "MQIsdp", "level": 3, "keep_alive": 60, "client_id": "c1"}
    </example>
    <example title="Version 5" bytes="10 10 0004 4d515454 05 02 003c 03 210014 0000">
      {"level": 5, "keep_alive": 60, "properties": [{"case": "receive_maximum", "fields": {"value": 20}}],
       "client_id": ""}
    </example>
  </message>

  <enum name="connect_code" type="u8">
    <p>Version 5 refuses with those from 0x80 on, and earlier versions with 1 to 5.</p>
    <value name="accepted" is="0"/>
    <value name="unacceptable_protocol_version" is="1"/>
    <value name="identifier_rejected" is="2"/>
    <value name="server_unavailable" is="3"/>
    <value name="bad_user_name_or_password" is="4"/>
    <value name="not_authorized" is="5"/>
    <value name="unspecified_error" is="0x80"/>
    <value name="malformed_packet" is="0x81"/>
    <value name="protocol_error" is="0x82"/>
    <value name="implementation_specific_error" is="0x83"/>
    <value name="unsupported_protocol_version" is="0x84"/>
    <value name="client_identifier_not_valid" is="0x85"/>
    <value name="bad_user_name_or_password_5" is="0x86"/>
    <value name="not_authorized_5" is="0x87"/>
    <value name="server_unavailable_5" is="0x88"/>
    <value name="server_busy" is="0x89"/>
    <value name="banned" is="0x8a"/>
    <value name="bad_authentication_method" is="0x8c"/>
    <value name="topic_name_invalid" is="0x90"/>
    <value name="packet_too_large" is="0x95"/>
    <value name="quota_exceeded" is="0x97"/>
    <value name="payload_format_invalid" is="0x99"/>
    <value name="retain_not_supported" is="0x9a"/>
    <value name="qos_not_supported" is="0x9b"/>
    <value name="use_another_server" is="0x9c"/>
    <value name="server_moved" is="0x9d"/>
    <value name="connection_rate_exceeded" is="0x9f"/>
  </enum>

  <message name="connack" origin="server" id="2">
    <p>The broker's first packet, in answer to <ref message="connect"/>. After a refusal it hangs up.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="reserved" type="u7" constant="0"/>
    <member name="session_present" type="bool1" default="false">A kept session goes on.</member>
    <member name="code" type="connect_code"/>
    <member name="properties" type="session_properties" guard="version == 5"/>
    <rule holds="not (session_present and code)">A refusal has no session.</rule>
    <example title="Welcome back" bytes="20 02 01 00">{"session_present": true, "code": "accepted"}</example>
    <example title="Refused" bytes="20 02 00 05">{"session_present": false, "code": "not_authorized"}</example>
    <example remember="version=5" bytes="20 06 00 00 03 22000a">
      {"code": "accepted", "properties": [{"case": "topic_alias_maximum", "fields": {"value": 10}}]}
    </example>
  </message>

  <message name="version_refused" origin="server" id="2" guard="version == 5">
    <p>How a broker that lacks version 5 answers a <ref message="connect"/> for it: with its own
      <ref message="connack"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="reserved" type="u8" constant="0"/>
    <member name="code" type="connect_code" constant="unacceptable_protocol_version"/>
    <example remember="version=5" bytes="20 02 00 01">{}</example>
  </message>

  <message name="auth" origin="both" id="15" guard="version == 5">
    <p>One step of a challenge and its response, before the <ref message="connack"/> or at any later time.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="reason" type="reason" guard="remaining">Success, if it is left out.</member>
    <member name="properties" type="session_properties" guard="remaining"/>
    <example remember="version=5" bytes="f0 0b 18 09 15 0001 58 16 0002 abcd">
      {"reason": "continue_authentication", "properties": [
       {"case": "authentication_method", "fields": {"value": "X"}},
       {"case": "authentication_data", "fields": {"value": "abcd"}}]}
    </example>
  </message>

  <message name="pingreq" origin="client" id="12">
    <p>Keeps a quiet connection alive, and tests it: the answer is <ref reply="pingresp"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <example bytes="c0 00">{}</example>
  </message>

  <message name="pingresp" origin="server" id="13">
    <p>Answers <ref message="pingreq"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <example bytes="d0 00">{}</example>
  </message>

  <message name="disconnect" origin="client" id="14">
    <p>The client's last packet before it hangs up. The broker forgets its will, unless the reason says
      otherwise.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="reason" type="reason" guard="version == 5 and remaining">Success, if it is left out.</member>
    <member name="properties" type="session_properties" guard="version == 5 and remaining"/>
    <example bytes="e0 00">{}</example>
    <example remember="version=5" bytes="e0 01 04">{"reason": "disconnect_with_will"}</example>
  </message>

  <message name="server_disconnect" origin="server" id="14" guard="version == 5">
    <p>The broker's <ref message="disconnect"/>: why it is about to hang up.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="reason" type="reason" guard="remaining">Success, if it is left out.</member>
    <member name="properties" type="session_properties" guard="remaining"/>
    <example remember="version=5" bytes="e0 01 8e">{"reason": "session_taken_over"}</example>
  </message>

  <h2>Publishing</h2>

  <p>A payload makes two trips, to the broker and from it, and each has its own quality of service and packet
    id. The exchange is the same in both directions.</p>
  <table>
    <tr><th>QoS</th><th>Packets, the sides taking turns</th></tr>
    <tr><td>0</td><td><ref message="publish"/></td></tr>
    <tr><td>1</td><td><ref message="publish"/>, <ref message="puback"/></td></tr>
    <tr><td>2</td><td><ref message="publish"/>, <ref message="pubrec"/>, <ref message="pubrel"/>,
      <ref message="pubcomp"/></td></tr>
  </table>

  <message name="publish" origin="both" id="3">
    <p>Carries one payload. It is answered by <ref reply="puback"/> at QoS 1 and by <ref reply="pubrec"/> at
      QoS 2. When a kept session goes on, those still unanswered are sent again with <code>dup</code> set.</p>
    <member name="topic" type="topic_name"/>
    <member name="packet_id" type="packet_id" guard="qos > 0"/>
    <member name="properties" type="properties" guard="version == 5"/>
    <member name="payload" type="bytes">Any bytes. Retaining an empty payload removes what the topic had
      retained.</member>
    <rule holds="qos or not dup">At QoS 0 nothing is sent again.</rule>
    <example title="At most once, retained" bytes="31 07 0003 612f62 6869">
      {"dup": false, "qos": 0, "retain": true, "topic": "a/b", "payload": "6869"}
    </example>
    <example title="At least once" bytes="32 09 0003 612f62 000a 6869">
      {"dup": false, "qos": 1, "retain": false, "topic": "a/b", "packet_id": 10, "payload": "6869"}
    </example>
    <example remember="version=5" bytes="30 08 0003 612f62 00 6869">{"topic": "a/b", "payload": "6869"}</example>
    <example title="With a property" remember="version=5" bytes="30 0f 0003 612f62 07 26 0001 6b 0001 76 6869">
      {"topic": "a/b", "properties": [{"case": "user_property", "fields": {"name": "k", "value": "v"}}],
       "payload": "6869"}
    </example>
  </message>

  <message name="publish_by_alias" origin="both" id="3" guard="version == 5">
    <p>A <ref message="publish"/> whose topic is left out: a <code>topic_alias</code> among its properties stands
      for it. Only a peer that has stated a <code>topic_alias_maximum</code> gets one.</p>
    <member name="topic_size" type="u16" constant="0"/>
    <member name="packet_id" type="packet_id" guard="qos > 0"/>
    <member name="properties" type="properties"/>
    <member name="payload" type="bytes"/>
    <rule holds="qos or not dup">At QoS 0 nothing is sent again.</rule>
    <example remember="version=5" bytes="30 08 0000 03 230001 6869">
      {"properties": [{"case": "topic_alias", "fields": {"value": 1}}], "payload": "6869"}
    </example>
  </message>

  <message name="puback" origin="both" id="4">
    <p>Ends a <ref message="publish"/> at QoS 1, and frees its id.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <member name="reason" type="reason" guard="version == 5 and remaining">Success, if it is left out.</member>
    <member name="properties" type="properties" guard="version == 5 and remaining"/>
    <example bytes="40 02 000a">{"packet_id": 10}</example>
    <example remember="version=5" bytes="40 03 000a 10">{"packet_id": 10, "reason": "no_matching_subscribers"}</example>
  </message>

  <message name="pubrec" origin="both" id="5">
    <p>The receiver has a <ref message="publish"/> at QoS 2. Until the <ref reply="pubrel"/> it takes any
      other with this id for a repeat.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <member name="reason" type="reason" guard="version == 5 and remaining">Success, if it is left out.</member>
    <member name="properties" type="properties" guard="version == 5 and remaining"/>
    <example bytes="50 02 000a">{"packet_id": 10}</example>
  </message>

  <message name="pubrel" origin="both" id="6">
    <p>The sender will not repeat the payload, so the receiver may forget the id and answer with
      <ref reply="pubcomp"/>.</p>
    <pin member="dup, retain" is="0"/>
    <pin member="qos" is="1"/>
    <member name="packet_id" type="packet_id"/>
    <member name="reason" type="reason" guard="version == 5 and remaining">Success, if it is left out.</member>
    <member name="properties" type="properties" guard="version == 5 and remaining"/>
    <example bytes="62 02 000a">{"packet_id": 10}</example>
  </message>

  <message name="pubcomp" origin="both" id="7">
    <p>Ends an exchange at QoS 2, and frees its id.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <member name="reason" type="reason" guard="version == 5 and remaining">Success, if it is left out.</member>
    <member name="properties" type="properties" guard="version == 5 and remaining"/>
    <example bytes="70 02 000a">{"packet_id": 10}</example>
  </message>

  <h2>Subscribing</h2>

  <struct name="subscription">
    <member name="filter" type="topic_filter"/>
    <member name="reserved" type="u6" constant="0"/>
    <member name="qos" type="u2" max="2" default="0">The highest at which to deliver.</member>
  </struct>

  <message name="subscribe" origin="client" id="8" guard="version != 5">
    <p>Asks for what is published under matching topics, starting with what they have retained. A filter that
      the session already has is replaced. Deliveries may overtake the <ref reply="suback"/>.</p>
    <pin member="dup, retain" is="0"/>
    <pin member="qos" is="1"/>
    <member name="packet_id" type="packet_id"/>
    <member name="subscriptions" type="subscription" repeat="rest" min-count="1"/>
    <example bytes="82 0e 000a 0003 612f62 01 0003 632f64 02">
      {"packet_id": 10, "subscriptions": [{"filter": "a/b", "qos": 1}, {"filter": "c/d", "qos": 2}]}
    </example>
  </message>

  <enum name="grant" type="u8">
    <p>The highest quality of service that a subscription gets, which may be less than was asked for.</p>
    <value name="qos_0" is="0"/>
    <value name="qos_1" is="1"/>
    <value name="qos_2" is="2"/>
    <value name="failure" is="0x80">Only version 5 has the failures after this one.</value>
    <value name="implementation_specific_error" is="0x83"/>
    <value name="not_authorized" is="0x87"/>
    <value name="topic_filter_invalid" is="0x8f"/>
    <value name="packet_identifier_in_use" is="0x91"/>
    <value name="quota_exceeded" is="0x97"/>
    <value name="shared_subscriptions_not_supported" is="0x9e"/>
    <value name="subscription_identifiers_not_supported" is="0xa1"/>
    <value name="wildcard_subscriptions_not_supported" is="0xa2"/>
  </enum>

  <message name="suback" origin="server" id="9" guard="version != 5">
    <p>Answers <ref message="subscribe"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <member name="grants" type="grant" repeat="rest" min-count="1">One for each filter, in order.</member>
    <example bytes="90 05 000a 00 02 80">{"packet_id": 10, "grants": ["qos_0", "qos_2", "failure"]}</example>
  </message>

  <message name="unsubscribe" origin="client" id="10" guard="version != 5">
    <p>Ends the subscriptions whose filters are spelled exactly so. The <ref reply="unsuback"/> comes even if
      there were none.</p>
    <pin member="dup, retain" is="0"/>
    <pin member="qos" is="1"/>
    <member name="packet_id" type="packet_id"/>
    <member name="filters" type="topic_filter" repeat="rest" min-count="1"/>
    <example bytes="a2 0c 000a 0003 612f62 0003 632f64">{"packet_id": 10, "filters": ["a/b", "c/d"]}</example>
  </message>

  <message name="unsuback" origin="server" id="11" guard="version != 5">
    <p>Answers <ref message="unsubscribe"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <example bytes="b0 02 000a">{"packet_id": 10}</example>
  </message>

  <h2>Subscribing in version 5</h2>

  <enum name="retain_handling" type="u2">
    <p>When a subscription starts with what its topics have retained.</p>
    <value name="always" is="0"/>
    <value name="if_new" is="1"/>
    <value name="never" is="2"/>
  </enum>

  <struct name="subscription_5">
    <member name="filter" type="topic_filter"><code>$share/GROUP/FILTER</code> has each payload go to one
      subscriber of the group.</member>
    <member name="reserved" type="u2" constant="0"/>
    <member name="retain_handling" type="retain_handling" max="2" default="always"/>
    <member name="retain_as_published" type="bool1" default="false">Deliveries keep the publisher's
      <code>retain</code>.</member>
    <member name="no_local" type="bool1" default="false">Leave out what this client publishes itself.</member>
    <member name="qos" type="u2" max="2" default="0">The highest at which to deliver.</member>
  </struct>

  <message name="subscribe_5" origin="client" id="8" guard="version == 5">
    <p>Like <ref message="subscribe"/>. The answer is <ref reply="suback_5"/>.</p>
    <pin member="dup, retain" is="0"/>
    <pin member="qos" is="1"/>
    <member name="packet_id" type="packet_id"/>
    <member name="properties" type="properties" guard="version == 5"/>
    <member name="subscriptions" type="subscription_5" repeat="rest" min-count="1"/>
    <example remember="version=5" bytes="82 0b 000a 02 0b07 0003 612f62 25">
      {"packet_id": 10, "properties": [{"case": "subscription_identifier", "fields": {"value": 7}}],
       "subscriptions": [{"filter": "a/b", "retain_handling": "never", "no_local": true, "qos": 1}]}
    </example>
  </message>

  <message name="suback_5" origin="server" id="9" guard="version == 5">
    <p>Answers <ref message="subscribe_5"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <member name="properties" type="properties" guard="version == 5"/>
    <member name="grants" type="grant" repeat="rest" min-count="1">One for each filter, in order.</member>
    <example remember="version=5" bytes="90 05 000a 00 01 87">
      {"packet_id": 10, "grants": ["qos_1", "not_authorized"]}
    </example>
  </message>

  <message name="unsubscribe_5" origin="client" id="10" guard="version == 5">
    <p>Like <ref message="unsubscribe"/>. The answer is <ref reply="unsuback_5"/>.</p>
    <pin member="dup, retain" is="0"/>
    <pin member="qos" is="1"/>
    <member name="packet_id" type="packet_id"/>
    <member name="properties" type="properties" guard="version == 5"/>
    <member name="filters" type="topic_filter" repeat="rest" min-count="1"/>
    <example remember="version=5" bytes="a2 08 000a 00 0003 612f62">{"packet_id": 10, "filters": ["a/b"]}</example>
  </message>

  <message name="unsuback_5" origin="server" id="11" guard="version == 5">
    <p>Answers <ref message="unsubscribe_5"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <member name="properties" type="properties" guard="version == 5"/>
    <member name="reasons" type="reason" repeat="rest" min-count="1">One for each filter, in order.</member>
    <example remember="version=5" bytes="b0 05 000a 00 00 11">
      {"packet_id": 10, "reasons": ["success", "no_subscription_existed"]}
    </example>
  </message>
</protocol>

<protocol language="1" name="mqtt" title="MQTT" revision="3.1.1" byte-order="big" transport="tcp" port="1883">
  <p>MQTT carries messages between clients that never meet. Each client keeps one connection to a server,
    the broker. It publishes payloads under topics, and the broker passes each one to the clients whose
    subscriptions match. Over TLS the usual port is 8883.</p>
  <p>This describes all fourteen packets of
    <a href="https://docs.oasis-open.org/mqtt/mqtt/v3.1.1/mqtt-v3.1.1.html">version 3.1.1</a>. Either side
    must close the connection when it gets a packet that breaks the rules. The codec checks layouts, fixed
    bits and ranges. It does not check the order of packets, the characters of strings and topics, or the
    rules marked <em>unchecked</em>.</p>

  <frame max-size="268435460">
    <p>Only <ref message="publish"/> has a use for the three flags. In every other packet they are fixed.</p>
    <member name="type" type="u4" selects="message"/>
    <member name="dup" type="bool1" default="false">This packet may have been sent before. False at QoS 0
      (unchecked).</member>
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
    <member name="protocol_name" type="string" constant="MQTT"/>
    <member name="level" type="u8" default="4">4 means version 3.1.1. Version 5 has other layouts.</member>
    <member name="has_user_name" type="bool1" default="false"/>
    <member name="has_password" type="bool1" default="false">Allowed only with a user name.</member>
    <member name="will_retain" type="bool1" default="false">False if there is no will (unchecked).</member>
    <member name="will_qos" type="u2" max="2" default="0">0 if there is no will (unchecked).</member>
    <member name="has_will" type="bool1" default="false"/>
    <member name="clean_session" type="bool1" default="true">Start afresh, and keep nothing afterwards. If
      false, the broker keeps the subscriptions and the undelivered messages of this client id between
      connections.</member>
    <member name="reserved" type="u1" constant="0"/>
    <member name="keep_alive" type="u16" default="0">The longest that the client will stay silent, in seconds.
      The broker hangs up after one and a half times this. 0 sets no limit.</member>
    <member name="client_id" type="string">Names the session; an older connection with the same id is closed.
      A broker must take 1 to 23 ASCII letters and digits. With a clean session, it may take an empty id and
      make one up.</member>
    <member name="will" type="will" guard="has_will"/>
    <member name="user_name" type="string" guard="has_user_name"/>
    <member name="password" type="binary" guard="has_user_name and has_password" secret="true">Readable on
      the wire, unless that is TLS.</member>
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
  </message>

  <enum name="connect_code" type="u8">
    <value name="accepted" is="0"/>
    <value name="unacceptable_protocol_version" is="1"/>
    <value name="identifier_rejected" is="2"/>
    <value name="server_unavailable" is="3"/>
    <value name="bad_user_name_or_password" is="4"/>
    <value name="not_authorized" is="5"/>
  </enum>

  <message name="connack" origin="server" id="2">
    <p>The broker's first packet, in answer to <ref message="connect"/>. After a refusal it hangs up.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="reserved" type="u7" constant="0"/>
    <member name="session_present" type="bool1" default="false">A kept session goes on. False in a
      refusal (unchecked).</member>
    <member name="code" type="connect_code"/>
    <example title="Welcome back" bytes="20 02 01 00">{"session_present": true, "code": "accepted"}</example>
    <example title="Refused" bytes="20 02 00 05">{"session_present": false, "code": "not_authorized"}</example>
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
    <p>The client's last packet before it hangs up. The broker forgets its will.</p>
    <pin member="dup, qos, retain" is="0"/>
    <example bytes="e0 00">{}</example>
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
    <member name="payload" type="bytes">Any bytes. Retaining an empty payload removes what the topic had
      retained.</member>
    <example title="At most once, retained" bytes="31 07 0003 612f62 6869">
      {"dup": false, "qos": 0, "retain": true, "topic": "a/b", "payload": "6869"}
    </example>
    <example title="At least once" bytes="32 09 0003 612f62 000a 6869">
      {"dup": false, "qos": 1, "retain": false, "topic": "a/b", "packet_id": 10, "payload": "6869"}
    </example>
  </message>

  <message name="puback" origin="both" id="4">
    <p>Ends a <ref message="publish"/> at QoS 1, and frees its id.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <example bytes="40 02 000a">{"packet_id": 10}</example>
  </message>

  <message name="pubrec" origin="both" id="5">
    <p>The receiver has a <ref message="publish"/> at QoS 2. Until the <ref reply="pubrel"/> it takes any
      other with this id for a repeat.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <example bytes="50 02 000a">{"packet_id": 10}</example>
  </message>

  <message name="pubrel" origin="both" id="6">
    <p>The sender will not repeat the payload, so the receiver may forget the id and answer with
      <ref reply="pubcomp"/>.</p>
    <pin member="dup, retain" is="0"/>
    <pin member="qos" is="1"/>
    <member name="packet_id" type="packet_id"/>
    <example bytes="62 02 000a">{"packet_id": 10}</example>
  </message>

  <message name="pubcomp" origin="both" id="7">
    <p>Ends an exchange at QoS 2, and frees its id.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <example bytes="70 02 000a">{"packet_id": 10}</example>
  </message>

  <h2>Subscribing</h2>

  <struct name="subscription">
    <member name="filter" type="topic_filter"/>
    <member name="reserved" type="u6" constant="0"/>
    <member name="qos" type="u2" max="2" default="0">The highest at which to deliver.</member>
  </struct>

  <message name="subscribe" origin="client" id="8">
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
    <value name="failure" is="0x80"/>
  </enum>

  <message name="suback" origin="server" id="9">
    <p>Answers <ref message="subscribe"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <member name="grants" type="grant" repeat="rest" min-count="1">One for each filter, in order.</member>
    <example bytes="90 05 000a 00 02 80">{"packet_id": 10, "grants": ["qos_0", "qos_2", "failure"]}</example>
  </message>

  <message name="unsubscribe" origin="client" id="10">
    <p>Ends the subscriptions whose filters are spelled exactly so. The <ref reply="unsuback"/> comes even if
      there were none.</p>
    <pin member="dup, retain" is="0"/>
    <pin member="qos" is="1"/>
    <member name="packet_id" type="packet_id"/>
    <member name="filters" type="topic_filter" repeat="rest" min-count="1"/>
    <example bytes="a2 0c 000a 0003 612f62 0003 632f64">{"packet_id": 10, "filters": ["a/b", "c/d"]}</example>
  </message>

  <message name="unsuback" origin="server" id="11">
    <p>Answers <ref message="unsubscribe"/>.</p>
    <pin member="dup, qos, retain" is="0"/>
    <member name="packet_id" type="packet_id"/>
    <example bytes="b0 02 000a">{"packet_id": 10}</example>
  </message>
</protocol>

<protocol language="1" name="dns" title="DNS" revision="RFC 1035, with EDNS" transport="udp, tcp" port="53">
  <p>The Domain Name System answers questions about names. A client sends a <ref message="query"/>, usually in one
    datagram, and the server sends a <ref message="response"/> with the same id. If that is marked as truncated,
    the client asks again over TCP, where each message follows its size.</p>
  <p>This follows <a href="https://www.rfc-editor.org/rfc/rfc1035">RFC 1035</a> and, for EDNS,
    <a href="https://www.rfc-editor.org/rfc/rfc6891">RFC 6891</a>. The data of a type of record that is not
    described is kept as bytes.</p>

  <envelope transport="tcp" prefix="u16"/>

  <frame max-size="65535">
    <member name="id" type="u16" display="hex">Ties a response to its query. Pick it at random: it is most of
      what keeps a forged response out.</member>
    <member name="is_response" type="u1" selects="message"/>
    <member name="opcode" type="opcode" default="query"/>
    <member name="authoritative" type="bool1" default="false">The answer is from the zone's own server.</member>
    <member name="truncated" type="bool1" default="false">Not all of it fitted; ask again over TCP.</member>
    <member name="recursion_desired" type="bool1" default="true">The server should ask other servers, rather than
      name them. A response repeats it.</member>
    <member name="recursion_available" type="bool1" default="false"/>
    <member name="reserved" type="bool1" default="false"/>
    <member name="authentic" type="bool1" default="false">The server has checked the signatures. In a query, the
      client would like to know that.</member>
    <member name="checking_disabled" type="bool1" default="false">The client will check signatures itself.</member>
    <member name="rcode" type="rcode" default="no_error"/>
    <body/>
  </frame>

  <enum name="opcode" type="u4">
    <value name="query" is="0"/>
    <value name="inverse_query" is="1">No longer in use.</value>
    <value name="status" is="2"/>
    <value name="notify" is="4">A zone has changed.</value>
    <value name="update" is="5">The four sections then hold the zone, conditions, changes and more data.</value>
  </enum>

  <enum name="rcode" type="u4">
    <value name="no_error" is="0"/>
    <value name="format_error" is="1"/>
    <value name="server_failure" is="2"/>
    <value name="no_such_name" is="3">NXDOMAIN: it has no records of any type.</value>
    <value name="not_implemented" is="4"/>
    <value name="refused" is="5"/>
    <value name="name_exists" is="6"/>
    <value name="records_exist" is="7"/>
    <value name="no_such_records" is="8"/>
    <value name="not_authoritative" is="9"/>
    <value name="not_in_zone" is="10"/>
  </enum>

  <h2>Messages</h2>

  <message name="query" origin="client" id="0">
    <p>Asks for a <ref reply="response"/>. It nearly always has one question, and often an
      <ref type="edns"/> record among the additional ones.</p>
    <member name="question_count" type="u16" count-of="questions"/>
    <member name="answer_count" type="u16" count-of="answers"/>
    <member name="authority_count" type="u16" count-of="authorities"/>
    <member name="additional_count" type="u16" count-of="additionals"/>
    <member name="questions" type="question"/>
    <member name="answers" type="record"/>
    <member name="authorities" type="record"/>
    <member name="additionals" type="record"/>
    <example title="The address of example.org"
             bytes="1234 0100 0001 0000 0000 0000 076578616d706c65 036f7267 00 0001 0001">
      {"id": 4660, "opcode": "query", "authoritative": false, "truncated": false, "recursion_desired": true,
       "recursion_available": false, "reserved": false, "authentic": false, "checking_disabled": false,
       "rcode": "no_error", "questions": [{"name": ["example", "org"], "type": "a", "class": "internet"}],
       "answers": [], "authorities": [], "additionals": []}
    </example>
  </message>

  <message name="response" origin="server" id="1">
    <p>Repeats the question, and answers it.</p>
    <member name="question_count" type="u16" count-of="questions"/>
    <member name="answer_count" type="u16" count-of="answers"/>
    <member name="authority_count" type="u16" count-of="authorities"/>
    <member name="additional_count" type="u16" count-of="additionals"/>
    <member name="questions" type="question"/>
    <member name="answers" type="record"/>
    <member name="authorities" type="record"/>
    <member name="additionals" type="record"/>
    <example title="Its name is a pointer to the question's"
             bytes="1234 8180 0001 0001 0000 0000 076578616d706c65 036f7267 00 0001 0001
                    c00c 0001 0001 00000e10 0004 c0000201">
      {"id": 4660, "opcode": "query", "authoritative": false, "truncated": false, "recursion_desired": true,
       "recursion_available": true, "reserved": false, "authentic": false, "checking_disabled": false,
       "rcode": "no_error", "questions": [{"name": ["example", "org"], "type": "a", "class": "internet"}],
       "answers": [{"name": ["example", "org"], "type": "a", "class": "internet", "ttl": 3600,
                    "data": {"case": "a", "fields": {"address": "c0000201"}}}],
       "authorities": [], "additionals": []}
    </example>
  </message>

  <h2>Names</h2>

  <type name="part" type="text" prefix="u8" min-size="1" max-size="63" invalid="keep">One label of a name. Letter case
    is kept, but means nothing in ASCII. Any byte may occur in it, even a dot.</type>
  <type name="name" type="part" until="0" pointer="u16" pointer-mark="0xc000" max-full-size="255">
    <code>www.example.org</code> is three labels, and the root is none.</type>
  <type name="full_name" type="name" compress="false">In the data of newer types of record, where an older server
    would not know to follow a pointer.</type>
  <type name="string" type="text" prefix="u8" invalid="keep"/>

  <h2>Records</h2>

  <enum name="record_type" type="u16">
    <value name="a" is="1"/>
    <value name="ns" is="2"/>
    <value name="cname" is="5"/>
    <value name="soa" is="6"/>
    <value name="null" is="10"/>
    <value name="ptr" is="12"/>
    <value name="hinfo" is="13"/>
    <value name="mx" is="15"/>
    <value name="txt" is="16"/>
    <value name="aaaa" is="28"/>
    <value name="loc" is="29"/>
    <value name="srv" is="33"/>
    <value name="naptr" is="35"/>
    <value name="dname" is="39"/>
    <value name="opt" is="41">No real record: see <ref type="edns"/>.</value>
    <value name="ds" is="43"/>
    <value name="sshfp" is="44"/>
    <value name="rrsig" is="46"/>
    <value name="nsec" is="47"/>
    <value name="dnskey" is="48"/>
    <value name="nsec3" is="50"/>
    <value name="nsec3param" is="51"/>
    <value name="tlsa" is="52"/>
    <value name="cds" is="59"/>
    <value name="cdnskey" is="60"/>
    <value name="svcb" is="64"/>
    <value name="https" is="65"/>
    <value name="spf" is="99"/>
    <value name="tkey" is="249"/>
    <value name="tsig" is="250"/>
    <value name="ixfr" is="251">Only in a question: the changes to a zone.</value>
    <value name="axfr" is="252">Only in a question: a whole zone, over TCP.</value>
    <value name="any" is="255">Only in a question: every type.</value>
    <value name="uri" is="256"/>
    <value name="caa" is="257"/>
  </enum>

  <enum name="record_class" type="u16">
    <p>Multicast DNS uses the top bit as a flag.</p>
    <value name="internet" is="1"/>
    <value name="chaos" is="3">For asking a server about itself.</value>
    <value name="hesiod" is="4"/>
    <value name="none" is="254"/>
    <value name="any" is="255"/>
  </enum>

  <struct name="question">
    <member name="name" type="name"/>
    <member name="type" type="record_type"/>
    <member name="class" type="record_class" default="internet"/>
  </struct>

  <struct name="record">
    <member name="name" type="name"/>
    <member name="type" type="record_type"/>
    <member name="class" type="record_class" guard="type != record_type.opt"/>
    <member name="ttl" type="u32" unit="s" guard="type != record_type.opt">How long it may be cached.</member>
    <member name="data" type="record_data" switch="0 if class == record_class.chaos and type == record_type.a else type"
            prefix="u16" null="0" guard="type != record_type.opt">Null if it has no bytes, as in an update that
      deletes.</member>
    <member name="edns" type="edns" guard="type == record_type.opt"/>
  </struct>

  <union name="record_data">
    <case name="a" tag="record_type.a"><member name="address" type="bytes" size="4" display="ipv4"/></case>
    <case name="aaaa" tag="record_type.aaaa"><member name="address" type="bytes" size="16" display="ipv6"/></case>
    <case name="ns" tag="record_type.ns">A server of the zone. <member name="host" type="name"/></case>
    <case name="cname" tag="record_type.cname">The name is an alias. <member name="target" type="name"/></case>
    <case name="dname" tag="record_type.dname">So is every name below it. <member name="target" type="full_name"/></case>
    <case name="ptr" tag="record_type.ptr">Mostly the name of an address. <member name="target" type="name"/></case>
    <case name="soa" tag="record_type.soa">
      <p>The head of a zone.</p>
      <member name="primary" type="name"/>
      <member name="mailbox" type="name">Its first label is the part before the @.</member>
      <member name="serial" type="u32">Grows with each change.</member>
      <member name="refresh" type="u32" unit="s">How often a secondary server asks for the serial.</member>
      <member name="retry" type="u32" unit="s"/>
      <member name="expire" type="u32" unit="s">How long it answers without having reached the primary.</member>
      <member name="minimum" type="u32" unit="s">How long the lack of a record may be cached.</member>
    </case>
    <case name="mx" tag="record_type.mx">
      <member name="preference" type="u16">The lowest is tried first.</member>
      <member name="host" type="name"/>
    </case>
    <case name="txt" tag="record_type.txt, record_type.spf">
      <member name="strings" type="string" repeat="rest"/>
    </case>
    <case name="hinfo" tag="record_type.hinfo">
      <member name="cpu" type="string"/>
      <member name="os" type="string"/>
    </case>
    <case name="srv" tag="record_type.srv">
      <member name="priority" type="u16">The lowest is tried first.</member>
      <member name="weight" type="u16">Its share among those of equal priority.</member>
      <member name="port" type="u16"/>
      <member name="host" type="full_name"/>
    </case>
    <case name="naptr" tag="record_type.naptr">
      <member name="order" type="u16"/>
      <member name="preference" type="u16"/>
      <member name="flags" type="string"/>
      <member name="services" type="string"/>
      <member name="regexp" type="string"/>
      <member name="replacement" type="full_name"/>
    </case>
    <case name="svcb" tag="record_type.svcb, record_type.https">
      <member name="priority" type="u16">0 makes it an alias.</member>
      <member name="target" type="full_name"/>
      <member name="parameters" type="service_parameter" repeat="rest"/>
    </case>
    <case name="caa" tag="record_type.caa">
      <p>Who may issue certificates for the name.</p>
      <member name="flags" type="u8"/>
      <member name="property" type="string"/>
      <member name="value" type="text" invalid="keep"/>
    </case>
    <case name="ds" tag="record_type.ds, record_type.cds">
      <p>In the parent zone: the digest of a child's key.</p>
      <member name="key_tag" type="u16"/>
      <member name="algorithm" type="u8"/>
      <member name="digest_type" type="u8"/>
      <member name="digest" type="bytes"/>
    </case>
    <case name="dnskey" tag="record_type.dnskey, record_type.cdnskey">
      <member name="flags" type="u16" display="hex"/>
      <member name="protocol" type="u8" default="3"/>
      <member name="algorithm" type="u8"/>
      <member name="public_key" type="bytes"/>
    </case>
    <case name="rrsig" tag="record_type.rrsig">
      <member name="type_covered" type="record_type"/>
      <member name="algorithm" type="u8"/>
      <member name="labels" type="u8"/>
      <member name="original_ttl" type="u32" unit="s"/>
      <member name="expiration" type="u32" display="time"/>
      <member name="inception" type="u32" display="time"/>
      <member name="key_tag" type="u16"/>
      <member name="signer" type="full_name"/>
      <member name="signature" type="bytes"/>
    </case>
    <case name="nsec" tag="record_type.nsec">
      <p>Proves that no name lies between this one and the next.</p>
      <member name="next" type="full_name"/>
      <member name="types" type="type_window" repeat="rest"/>
    </case>
    <case name="nsec3" tag="record_type.nsec3">
      <p>The same for hashed names.</p>
      <member name="algorithm" type="u8"/>
      <member name="flags" type="u8"/>
      <member name="iterations" type="u16"/>
      <member name="salt" type="bytes" prefix="u8"/>
      <member name="next" type="bytes" prefix="u8"/>
      <member name="types" type="type_window" repeat="rest"/>
    </case>
    <case name="sshfp" tag="record_type.sshfp">
      <member name="algorithm" type="u8"/>
      <member name="digest_type" type="u8"/>
      <member name="fingerprint" type="bytes"/>
    </case>
    <case name="tlsa" tag="record_type.tlsa">
      <member name="usage" type="u8"/>
      <member name="selector" type="u8"/>
      <member name="matching_type" type="u8"/>
      <member name="certificate" type="bytes"/>
    </case>
    <case name="mail_host" tag="3, 4, 7, 8, 9">
      <p>The mail records of 1987. They are described because their names may hold pointers.</p>
      <member name="host" type="name"/>
    </case>
    <case name="two_names" tag="14, 17">
      <p>MINFO and RP, for the same reason.</p>
      <member name="first" type="full_name"/>
      <member name="second" type="full_name"/>
    </case>
    <case name="ranked_host" tag="18, 21, 36">
      <p>AFSDB, RT and KX, likewise.</p>
      <member name="rank" type="u16"/>
      <member name="host" type="full_name"/>
    </case>
    <case name="other" tag="default"><member name="data" type="bytes"/></case>
  </union>

  <struct name="service_parameter">
    <member name="key" type="u16">1 lists protocols, 3 is a port, 4 and 6 are addresses.</member>
    <member name="value" type="bytes" prefix="u16"/>
  </struct>

  <struct name="type_window">
    <member name="window" type="u8">The high byte of the types.</member>
    <member name="bitmap" type="bytes" prefix="u8">A bit for each low byte, from the first byte's highest.</member>
  </struct>

  <h2>EDNS</h2>

  <struct name="edns">
    <p>Extends the header. It travels as an additional record of type <code>opt</code> whose name is the root,
      and takes the place of its class, time to live and data.</p>
    <member name="udp_size" type="u16" default="1232">The largest datagram that the sender can take.</member>
    <member name="extended_rcode" type="u8" default="0">The bits above the header's four.</member>
    <member name="version" type="u8" default="0"/>
    <member name="dnssec_ok" type="bool1" default="false">Signatures are welcome.</member>
    <member name="flags" type="u15" default="0"/>
    <member name="options" type="option" prefix="u16" repeat="rest"/>
  </struct>

  <enum name="option_code" type="u16">
    <value name="server_id" is="3"/>
    <value name="client_subnet" is="8"/>
    <value name="expire" is="9"/>
    <value name="cookie" is="10"/>
    <value name="tcp_keepalive" is="11"/>
    <value name="padding" is="12"/>
    <value name="extended_error" is="15"/>
  </enum>

  <struct name="option">
    <member name="code" type="option_code"/>
    <member name="data" type="option_data" switch="code" prefix="u16"/>
  </struct>

  <union name="option_data">
    <case name="client_subnet" tag="option_code.client_subnet">
      <p>Roughly where the client is, for servers that answer by place.</p>
      <member name="family" type="u16">1 for IPv4, 2 for IPv6.</member>
      <member name="source_bits" type="u8"/>
      <member name="scope_bits" type="u8"/>
      <member name="address" type="bytes">Only the bytes that the source bits reach.</member>
    </case>
    <case name="cookie" tag="option_code.cookie">
      <p>Shows each side that the other has seen its earlier datagrams.</p>
      <member name="client" type="bytes" size="8"/>
      <member name="server" type="bytes" default="">Empty until the server has given one.</member>
    </case>
    <case name="extended_error" tag="option_code.extended_error">
      <member name="code" type="u16"/>
      <member name="text" type="text" invalid="keep"/>
    </case>
    <case name="other" tag="default"><member name="data" type="bytes"/></case>
  </union>
</protocol>

<protocol language="1" name="dhcp" title="DHCP" revision="RFC 2131 and 2132" transport="udp" port="67">
  <p>The Dynamic Host Configuration Protocol lends IPv4 addresses. All that a client sends is a
    <ref message="request"/>, from port 68 to port 67, and all that a server sends is a <ref message="reply"/>. The
    option <ref type="message_type"/> says what each is for. A new client broadcasts a discover, gets offers,
    requests one of them, and gets an ack.</p>
  <p>This follows <a href="https://www.rfc-editor.org/rfc/rfc2131">RFC 2131</a>, with every option of
    <a href="https://www.rfc-editor.org/rfc/rfc2132">RFC 2132</a> and the common later ones. Any other option is kept
    as bytes. An option that is sent in several parts comes out as several, so each part must be whole items.</p>

  <frame max-size="65507">
    <member name="op" type="u8" selects="message"/>
    <member name="hardware_type" type="u8" default="1">As in ARP: 1 is Ethernet, and Wi-Fi too.</member>
    <member name="hardware_size" type="u8" max="16" size-of="hardware_address"/>
    <member name="hops" type="u8" default="0">Each relay adds one.</member>
    <member name="transaction" type="u32" display="hex">Ties replies to their request. Pick it at random.</member>
    <member name="elapsed" type="u16" unit="s" default="0">Since the client began to ask.</member>
    <member name="flags" type="flags" default="0"/>
    <member name="client_address" type="address" default="0">Only if the client holds it already.</member>
    <member name="your_address" type="address" default="0">The one that is offered or lent.</member>
    <member name="next_server" type="address" default="0">Where to get the boot file.</member>
    <member name="relay_address" type="address" default="0">Set by the first relay. It tells the server which network
      the client is on, and where to send the reply.</member>
    <member name="hardware_address" type="bytes" max-size="16" display="mac">The client's.</member>
    <padding to="44"/>
    <member name="server_name" type="slot" size="64" default=""/>
    <member name="boot_file" type="slot" size="128" default=""/>
    <body/>
  </frame>

  <h2>Messages</h2>

  <message name="request" origin="client" id="1">
    <p>Asks for a <ref reply="reply"/>, unless it declines or releases an address.</p>
    <member name="cookie" type="u32" display="hex" constant="0x63825363"/>
    <member name="options" type="option" until="0xff"/>
    <padding size="remaining" to="64">Old relays drop a frame of under 300 bytes.</padding>
    <example title="A discover, passed on by a relay" bytes="
      01010601 3903f326 00000000 00000000 00000000 00000000 7f000002 02005e10 00010000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 63825363
      3501010c 03616e6e 37040103 0679ff00 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 00000000 00000000">
      {"hardware_type": 1, "hops": 1, "transaction": 956560166, "relay_address": 2130706434, "hardware_address":
       "02005e100001", "options": [{"case": "message_type", "fields": {"value": "discover"}}, {"case": "host_name",
       "fields": {"value": "ann"}}, {"case": "parameter_requests", "fields": {"value": ["subnet_mask", "routers",
       "dns_servers", "classless_routes"]}}]}
    </example>
  </message>

  <message name="reply" origin="server" id="2">
    <p>Offers, lends or refuses an address, and tells how the network is set up.</p>
    <member name="cookie" type="u32" display="hex" constant="0x63825363"/>
    <member name="options" type="option" until="0xff"/>
    <padding size="remaining" to="64"/>
    <example title="The offer of dnsmasq" bytes="
      02010601 3903f326 00000000 00000000 7f000039 7f000001 7f000002 02005e10 00010000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000 63825363
      35010236 047f0000 01330400 000e103a 04000007 083b0400 000c4e01 04ff0000 001c047f ffffff03 047f0000 01790818
      c633647f 00000106 04c00002 35ff">
      {"hardware_type": 1, "hops": 1, "transaction": 956560166, "your_address": 2130706489, "next_server": 2130706433,
       "relay_address": 2130706434, "hardware_address": "02005e100001", "options": [{"case": "message_type",
       "fields": {"value": "offer"}}, {"case": "server_id", "fields": {"value": 2130706433}}, {"case": "lease_time",
       "fields": {"value": 3600}}, {"case": "renewal_time", "fields": {"value": 1800}}, {"case": "rebinding_time",
       "fields": {"value": 3150}}, {"case": "subnet_mask", "fields": {"value": 4278190080}}, {"case":
       "broadcast_address", "fields": {"value": 2147483647}}, {"case": "routers", "fields": {"value": [2130706433]}},
       {"case": "classless_routes", "fields": {"value": [{"prefix_length": 24, "destination": [198, 51, 100],
       "router": 2130706433}]}}, {"case": "dns_servers", "fields": {"value": [3221226037]}}]}
    </example>
  </message>

  <message name="bootp_request" origin="client" id="1">
    <p>From a client of BOOTP, on which DHCP was built, that knows no options.</p>
    <member name="cookie" type="u32" display="hex" default="0"/>
    <rule holds="cookie != 0x63825363">This cookie announces options.</rule>
    <member name="vendor" type="unknown">Mostly 60 zeros.</member>
  </message>

  <message name="bootp_reply" origin="server" id="2">
    <p>To such a client.</p>
    <member name="cookie" type="u32" display="hex" default="0"/>
    <rule holds="cookie != 0x63825363">This cookie announces options.</rule>
    <member name="vendor" type="unknown"/>
  </message>

  <h2>Options</h2>

  <union name="option" tag="code">
    <p>A code, a size and a value. In a list of servers the best goes first.</p>
    <case name="pad" tag="code.pad">One byte that means nothing.</case>
    <case name="subnet_mask" tag="code.subnet_mask"><member name="value" type="address" prefix="u8"/></case>
    <case name="time_offset" tag="code.time_offset">
      <p>East of UTC.</p>
      <member name="value" type="i32" unit="s" prefix="u8"/>
    </case>
    <case name="routers" tag="code.routers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="time_servers" tag="code.time_servers">
      <p>For the protocol of RFC 868, not NTP.</p>
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="name_servers" tag="code.name_servers">
      <p>For IEN 116, not DNS.</p>
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="dns_servers" tag="code.dns_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="log_servers" tag="code.log_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="quote_servers" tag="code.quote_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="lpr_servers" tag="code.lpr_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="impress_servers" tag="code.impress_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="resource_location_servers" tag="code.resource_location_servers">
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="host_name" tag="code.host_name"><member name="value" type="string" prefix="u8"/></case>
    <case name="boot_file_size" tag="code.boot_file_size">
      <p>In blocks of 512 bytes.</p>
      <member name="value" type="u16" prefix="u8"/>
    </case>
    <case name="dump_file" tag="code.dump_file"><member name="value" type="string" prefix="u8"/></case>
    <case name="domain_name" tag="code.domain_name"><member name="value" type="string" prefix="u8"/></case>
    <case name="swap_server" tag="code.swap_server"><member name="value" type="address" prefix="u8"/></case>
    <case name="root_path" tag="code.root_path"><member name="value" type="string" prefix="u8"/></case>
    <case name="extensions_path" tag="code.extensions_path"><member name="value" type="string" prefix="u8"/></case>
    <case name="ip_forwarding" tag="code.ip_forwarding"><member name="value" type="bool" prefix="u8"/></case>
    <case name="source_routing" tag="code.source_routing"><member name="value" type="bool" prefix="u8"/></case>
    <case name="policy_filters" tag="code.policy_filters">
      <p>Pairs of an address and a mask.</p>
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="max_datagram_size" tag="code.max_datagram_size"><member name="value" type="u16" prefix="u8"/></case>
    <case name="ip_ttl" tag="code.ip_ttl"><member name="value" type="u8" prefix="u8"/></case>
    <case name="path_mtu_timeout" tag="code.path_mtu_timeout"><member name="value" type="duration" prefix="u8"/></case>
    <case name="path_mtu_plateaus" tag="code.path_mtu_plateaus">
      <member name="value" type="u16" repeat="rest" prefix="u8"/>
    </case>
    <case name="interface_mtu" tag="code.interface_mtu"><member name="value" type="u16" prefix="u8"/></case>
    <case name="all_subnets_local" tag="code.all_subnets_local"><member name="value" type="bool" prefix="u8"/></case>
    <case name="broadcast_address" tag="code.broadcast_address"><member name="value" type="address" prefix="u8"/></case>
    <case name="mask_discovery" tag="code.mask_discovery"><member name="value" type="bool" prefix="u8"/></case>
    <case name="mask_supplier" tag="code.mask_supplier"><member name="value" type="bool" prefix="u8"/></case>
    <case name="router_discovery" tag="code.router_discovery"><member name="value" type="bool" prefix="u8"/></case>
    <case name="router_solicitation_address" tag="code.router_solicitation_address">
      <member name="value" type="address" prefix="u8"/>
    </case>
    <case name="static_routes" tag="code.static_routes">
      <p>Pairs of a destination and its router.</p>
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="trailer_encapsulation" tag="code.trailer_encapsulation">
      <member name="value" type="bool" prefix="u8"/>
    </case>
    <case name="arp_timeout" tag="code.arp_timeout"><member name="value" type="duration" prefix="u8"/></case>
    <case name="ethernet_encapsulation" tag="code.ethernet_encapsulation">
      <member name="value" type="bool" prefix="u8"/>
    </case>
    <case name="tcp_ttl" tag="code.tcp_ttl"><member name="value" type="u8" prefix="u8"/></case>
    <case name="tcp_keepalive_interval" tag="code.tcp_keepalive_interval">
      <member name="value" type="duration" prefix="u8"/>
    </case>
    <case name="tcp_keepalive_garbage" tag="code.tcp_keepalive_garbage">
      <member name="value" type="bool" prefix="u8"/>
    </case>
    <case name="nis_domain" tag="code.nis_domain"><member name="value" type="string" prefix="u8"/></case>
    <case name="nis_servers" tag="code.nis_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="ntp_servers" tag="code.ntp_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="vendor_specific" tag="code.vendor_specific">
      <p>Its form goes by the vendor class.</p>
      <member name="value" type="bytes" prefix="u8"/>
    </case>
    <case name="netbios_name_servers" tag="code.netbios_name_servers">
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="netbios_datagram_servers" tag="code.netbios_datagram_servers">
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="netbios_node_type" tag="code.netbios_node_type"><member name="value" type="u8" prefix="u8"/></case>
    <case name="netbios_scope" tag="code.netbios_scope"><member name="value" type="string" prefix="u8"/></case>
    <case name="x_font_servers" tag="code.x_font_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="x_display_managers" tag="code.x_display_managers">
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="requested_address" tag="code.requested_address"><member name="value" type="address" prefix="u8"/></case>
    <case name="lease_time" tag="code.lease_time">
      <p>With all bits set, for ever.</p>
      <member name="value" type="duration" prefix="u8"/>
    </case>
    <case name="overload" tag="code.overload">
      <p>These members of the frame hold more options, in place of text.</p>
      <member name="value" type="overload" prefix="u8"/>
    </case>
    <case name="message_type" tag="code.message_type">
      <p>Every message has one, mostly first.</p>
      <member name="value" type="message_type" prefix="u8"/>
    </case>
    <case name="server_id" tag="code.server_id">
      <p>In a request for a lease, the server whose offer is taken.</p>
      <member name="value" type="address" prefix="u8"/>
    </case>
    <case name="parameter_requests" tag="code.parameter_requests">
      <p>The options that the client wants, the most wanted first.</p>
      <member name="value" type="code" repeat="rest" prefix="u8"/>
    </case>
    <case name="message" tag="code.message">
      <p>For people: why a lease is refused or declined.</p>
      <member name="value" type="string" prefix="u8"/>
    </case>
    <case name="max_message_size" tag="code.max_message_size">
      <p>That the client takes, at least 576.</p>
      <member name="value" type="u16" prefix="u8"/>
    </case>
    <case name="renewal_time" tag="code.renewal_time">
      <p>After this the client asks its server for more time.</p>
      <member name="value" type="duration" prefix="u8"/>
    </case>
    <case name="rebinding_time" tag="code.rebinding_time">
      <p>After this it asks any server.</p>
      <member name="value" type="duration" prefix="u8"/>
    </case>
    <case name="vendor_class" tag="code.vendor_class"><member name="value" type="string" prefix="u8"/></case>
    <case name="client_id" tag="code.client_id">
      <p>Takes the place of the hardware address as the lease's key. It is often a hardware type and such an
        address.</p>
      <member name="value" type="bytes" prefix="u8"/>
    </case>
    <case name="nis_plus_domain" tag="code.nis_plus_domain"><member name="value" type="string" prefix="u8"/></case>
    <case name="nis_plus_servers" tag="code.nis_plus_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="tftp_server" tag="code.tftp_server"><member name="value" type="string" prefix="u8"/></case>
    <case name="boot_file" tag="code.boot_file"><member name="value" type="string" prefix="u8"/></case>
    <case name="mobile_ip_home_agents" tag="code.mobile_ip_home_agents">
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="smtp_servers" tag="code.smtp_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="pop3_servers" tag="code.pop3_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="nntp_servers" tag="code.nntp_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="www_servers" tag="code.www_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="finger_servers" tag="code.finger_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="irc_servers" tag="code.irc_servers"><member name="value" type="addresses" prefix="u8"/></case>
    <case name="streettalk_servers" tag="code.streettalk_servers">
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="streettalk_directory_servers" tag="code.streettalk_directory_servers">
      <member name="value" type="addresses" prefix="u8"/>
    </case>
    <case name="user_class" tag="code.user_class"><member name="value" type="bytes" prefix="u8"/></case>
    <case name="rapid_commit" tag="code.rapid_commit">
      <p>A discover may be answered with an ack at once.</p>
      <member name="size" type="u8" constant="0"/>
    </case>
    <case name="client_name" tag="code.client_name"><member name="value" type="client_name" prefix="u8"/></case>
    <case name="relay_information" tag="code.relay_information">
      <p>A relay adds it to a request, and takes it from the reply.</p>
      <member name="value" type="relay_option" repeat="rest" prefix="u8"/>
    </case>
    <case name="architectures" tag="code.architectures">
      <p>For booting over the network: 0 is a PC's BIOS, and 7 is UEFI on x86-64.</p>
      <member name="value" type="u16" repeat="rest" prefix="u8"/>
    </case>
    <case name="posix_time_zone" tag="code.posix_time_zone"><member name="value" type="string" prefix="u8"/></case>
    <case name="time_zone" tag="code.time_zone">
      <p>Such as <code>Europe/Zurich</code>.</p>
      <member name="value" type="string" prefix="u8"/>
    </case>
    <case name="ipv6_only_wait" tag="code.ipv6_only_wait"><member name="value" type="duration" prefix="u8"/></case>
    <case name="captive_portal" tag="code.captive_portal"><member name="value" type="string" prefix="u8"/></case>
    <case name="subnet_selection" tag="code.subnet_selection"><member name="value" type="address" prefix="u8"/></case>
    <case name="domain_search" tag="code.domain_search">
      <p>Names as in DNS, whose pointers count from the start of this value.</p>
      <member name="value" type="bytes" prefix="u8"/>
    </case>
    <case name="classless_routes" tag="code.classless_routes">
      <p>A client that gets these ignores the option <code>routers</code>.</p>
      <member name="value" type="route" repeat="rest" prefix="u8"/>
    </case>
    <case name="other" tag="default"><member name="value" type="unknown" prefix="u8"/></case>
  </union>

  <enum name="message_type" type="u8">
    <value name="discover" is="1">The client looks for servers.</value>
    <value name="offer" is="2"/>
    <value name="request" is="3">It takes an offer, or asks to keep its address.</value>
    <value name="decline" is="4">Someone else uses the address.</value>
    <value name="ack" is="5"/>
    <value name="nak" is="6">The client must start again.</value>
    <value name="release" is="7">It gives the address back.</value>
    <value name="inform" is="8">It has an address, and wants only the other options.</value>
    <value name="force_renew" is="9"/>
    <value name="lease_query" is="10"/>
    <value name="lease_unassigned" is="11"/>
    <value name="lease_unknown" is="12"/>
    <value name="lease_active" is="13"/>
  </enum>

  <set name="overload" type="u8">
    <value name="boot_file" is="1"/>
    <value name="server_name" is="2"/>
  </set>

  <struct name="client_name">
    <p>The client's full name, and who enters it in DNS.</p>
    <member name="flags" type="name_flags"/>
    <member name="results" type="u16" display="hex" default="0">No longer in use. A server sets all its bits.</member>
    <member name="name" type="bytes"/>
  </struct>

  <set name="name_flags" type="u8">
    <value name="server_updates" is="1">The server enters the name's address too.</value>
    <value name="overridden" is="2">The server does not do as the client asked.</value>
    <value name="encoded" is="4">The name is in labels, as in DNS, and not text.</value>
    <value name="no_updates" is="8"/>
  </set>

  <struct name="relay_option">
    <member name="kind" type="u8">1 names the port that the client is on, and 2 the relay or the subscriber.</member>
    <member name="value" type="bytes" prefix="u8"/>
  </struct>

  <struct name="route">
    <member name="prefix_length" type="u8" max="32"/>
    <member name="destination" type="u8" count="(prefix_length + 7) // 8">Only the bytes that the prefix
      reaches.</member>
    <member name="router" type="address"/>
  </struct>

  <enum name="code" type="u8">
    <p>Of an <ref type="option"/>.</p>
    <value name="pad" is="0"/>
    <value name="subnet_mask" is="1"/>
    <value name="time_offset" is="2"/>
    <value name="routers" is="3"/>
    <value name="time_servers" is="4"/>
    <value name="name_servers" is="5"/>
    <value name="dns_servers" is="6"/>
    <value name="log_servers" is="7"/>
    <value name="quote_servers" is="8"/>
    <value name="lpr_servers" is="9"/>
    <value name="impress_servers" is="10"/>
    <value name="resource_location_servers" is="11"/>
    <value name="host_name" is="12"/>
    <value name="boot_file_size" is="13"/>
    <value name="dump_file" is="14"/>
    <value name="domain_name" is="15"/>
    <value name="swap_server" is="16"/>
    <value name="root_path" is="17"/>
    <value name="extensions_path" is="18"/>
    <value name="ip_forwarding" is="19"/>
    <value name="source_routing" is="20"/>
    <value name="policy_filters" is="21"/>
    <value name="max_datagram_size" is="22"/>
    <value name="ip_ttl" is="23"/>
    <value name="path_mtu_timeout" is="24"/>
    <value name="path_mtu_plateaus" is="25"/>
    <value name="interface_mtu" is="26"/>
    <value name="all_subnets_local" is="27"/>
    <value name="broadcast_address" is="28"/>
    <value name="mask_discovery" is="29"/>
    <value name="mask_supplier" is="30"/>
    <value name="router_discovery" is="31"/>
    <value name="router_solicitation_address" is="32"/>
    <value name="static_routes" is="33"/>
    <value name="trailer_encapsulation" is="34"/>
    <value name="arp_timeout" is="35"/>
    <value name="ethernet_encapsulation" is="36"/>
    <value name="tcp_ttl" is="37"/>
    <value name="tcp_keepalive_interval" is="38"/>
    <value name="tcp_keepalive_garbage" is="39"/>
    <value name="nis_domain" is="40"/>
    <value name="nis_servers" is="41"/>
    <value name="ntp_servers" is="42"/>
    <value name="vendor_specific" is="43"/>
    <value name="netbios_name_servers" is="44"/>
    <value name="netbios_datagram_servers" is="45"/>
    <value name="netbios_node_type" is="46"/>
    <value name="netbios_scope" is="47"/>
    <value name="x_font_servers" is="48"/>
    <value name="x_display_managers" is="49"/>
    <value name="requested_address" is="50"/>
    <value name="lease_time" is="51"/>
    <value name="overload" is="52"/>
    <value name="message_type" is="53"/>
    <value name="server_id" is="54"/>
    <value name="parameter_requests" is="55"/>
    <value name="message" is="56"/>
    <value name="max_message_size" is="57"/>
    <value name="renewal_time" is="58"/>
    <value name="rebinding_time" is="59"/>
    <value name="vendor_class" is="60"/>
    <value name="client_id" is="61"/>
    <value name="nis_plus_domain" is="64"/>
    <value name="nis_plus_servers" is="65"/>
    <value name="tftp_server" is="66"/>
    <value name="boot_file" is="67"/>
    <value name="mobile_ip_home_agents" is="68"/>
    <value name="smtp_servers" is="69"/>
    <value name="pop3_servers" is="70"/>
    <value name="nntp_servers" is="71"/>
    <value name="www_servers" is="72"/>
    <value name="finger_servers" is="73"/>
    <value name="irc_servers" is="74"/>
    <value name="streettalk_servers" is="75"/>
    <value name="streettalk_directory_servers" is="76"/>
    <value name="user_class" is="77"/>
    <value name="rapid_commit" is="80"/>
    <value name="client_name" is="81"/>
    <value name="relay_information" is="82"/>
    <value name="architectures" is="93"/>
    <value name="posix_time_zone" is="100"/>
    <value name="time_zone" is="101"/>
    <value name="ipv6_only_wait" is="108"/>
    <value name="captive_portal" is="114"/>
    <value name="subnet_selection" is="118"/>
    <value name="domain_search" is="119"/>
    <value name="classless_routes" is="121"/>
  </enum>

  <h2>Types</h2>

  <set name="flags" type="u16">
    <value name="broadcast" is="0x8000">The client can get nothing but broadcasts until it has an address.</value>
  </set>

  <type name="address" type="u32" display="ipv4"/>
  <type name="addresses" type="address" repeat="rest"/>
  <type name="duration" type="u32" unit="s"/>
  <type name="string" type="text" invalid="keep">Meant to be ASCII. Some senders end it with a zero.</type>
  <type name="slot" type="string" terminator="none">The text stops at its first zero. What follows that is kept, since
    with the option <code>overload</code> it is options and no text.</type>
</protocol>

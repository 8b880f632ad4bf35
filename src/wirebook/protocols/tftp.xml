<protocol language="1" name="tftp" title="TFTP" byte-order="big" transport="udp" port="69" reply-port="any">
  <p>The Trivial File Transfer Protocol moves one file, a block at a time, with no login and no listing. Machines
    use it to boot over a network. This describes <a href="https://www.rfc-editor.org/rfc/rfc1350">RFC 1350</a>,
    with the options of <a href="https://www.rfc-editor.org/rfc/rfc2347">RFC 2347</a>.</p>
  <p>A client sends its request to port 69. The server answers from a port that it picks for this transfer, and
    the client sends all else there. So a connection is one transfer. Each side sends its last datagram again when
    no answer comes; that is up to the program.</p>

  <frame>
    <member name="opcode" type="u16" selects="message"/>
    <body/>
  </frame>

  <type name="string" type="text" terminator="0" invalid="keep">ASCII by the standard, and UTF-8 in practice.</type>

  <struct name="option">
    <p>Letter case means nothing in a name. Numbers are written in decimal digits.</p>
    <table>
      <tr><th>Name</th><th>Value</th><th>RFC</th></tr>
      <tr><td><code>blksize</code></td><td>The size of a block: 8 to 65,464 bytes, in place of 512.</td><td>2348</td></tr>
      <tr><td><code>timeout</code></td><td>Seconds before sending again: 1 to 255.</td><td>2349</td></tr>
      <tr><td><code>tsize</code></td><td>The size of the file. A reader sends 0, and is told.</td><td>2349</td></tr>
      <tr><td><code>windowsize</code></td><td>How many blocks are sent for each acknowledgement.</td><td>7440</td></tr>
    </table>
    <member name="name" type="string"/>
    <member name="value" type="string"/>
  </struct>

  <message name="read_request" origin="client" id="1">
    <p>Asks for a file. The answer is its first block of <ref reply="data"/>, an <ref reply="option_ack"/> or an
      <ref reply="error"/>.</p>
    <member name="filename" type="string"/>
    <member name="mode" type="string" default="octet">In any letter case. <code>octet</code> is bytes as they are,
      and <code>netascii</code> is text whose lines end in CR LF.</member>
    <member name="options" type="option" repeat="rest" guard="remaining"/>
    <example bytes="0001 612e74787400 6f6374657400">{"filename": "a.txt", "mode": "octet"}</example>
    <example title="Larger blocks" bytes="0001 6100 6f6374657400 626c6b73697a6500 3134323800">
      {"filename": "a", "mode": "octet", "options": [{"name": "blksize", "value": "1428"}]}
    </example>
  </message>

  <message name="write_request" origin="client" id="2">
    <p>Offers a file. The answer is an <ref reply="ack"/> of block 0, an <ref reply="option_ack"/> or an
      <ref reply="error"/>.</p>
    <member name="filename" type="string"/>
    <member name="mode" type="string" default="octet">As in <ref message="read_request"/>.</member>
    <member name="options" type="option" repeat="rest" guard="remaining"/>
    <example bytes="0002 6100 6e6574617363696900">{"filename": "a", "mode": "netascii"}</example>
  </message>

  <message name="option_ack" origin="server" id="6">
    <p>The options of a request that the server takes, perhaps with lower values. A reader agrees with an
      <ref reply="ack"/> of block 0, and a writer with its first block.</p>
    <member name="options" type="option" repeat="rest"/>
    <example bytes="0006 7473697a6500 3500">{"options": [{"name": "tsize", "value": "5"}]}</example>
  </message>

  <message name="data" origin="both" id="3">
    <p>One block, answered by an <ref reply="ack"/>. The first that is not full, even an empty one, is the last.</p>
    <member name="block" type="u16">Counts from 1. Most programs go on from 65,535 with 0.</member>
    <member name="data" type="bytes" max-size="65464"/>
    <example bytes="0003 0001 68690a">{"block": 1, "data": "68690a"}</example>
  </message>

  <message name="ack" origin="both" id="4">
    <p>All has come up to this block. One that comes twice must not be answered twice.</p>
    <member name="block" type="u16"/>
    <example bytes="0004 0001">{"block": 1}</example>
  </message>

  <enum name="error_code" type="u16">
    <value name="not_defined" is="0">The text tells.</value>
    <value name="file_not_found" is="1"/>
    <value name="access_violation" is="2"/>
    <value name="disk_full" is="3"/>
    <value name="illegal_operation" is="4"/>
    <value name="unknown_transfer_id" is="5">A datagram came from another port than the transfer's.</value>
    <value name="file_exists" is="6"/>
    <value name="no_such_user" is="7"/>
    <value name="options_refused" is="8"/>
  </enum>

  <message name="error" origin="both" id="5">
    <p>Ends the transfer, unless it is <code>unknown_transfer_id</code>. It is neither answered nor sent again.</p>
    <member name="code" type="error_code"/>
    <member name="text" type="string" at-end="optional">For people.</member>
    <example bytes="0005 0001 6e6f00">{"code": "file_not_found", "text": "no"}</example>
  </message>
</protocol>

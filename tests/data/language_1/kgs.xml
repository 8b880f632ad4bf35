<?xml version="1.0" encoding="utf-8"?>
<protocol language="1" name="kgs" title="The KGS Go protocol of 2004" revision="1.78"
          byte-order="little" transport="tcp" port="2379">
  <p>KGS is a server for the game of Go. In 2003 and 2004 Marc Lehmann worked out its binary protocol by
    watching it; the ids, names and layouts on this page are those of revision 1.78 of his description.
    Today's KGS speaks something else, but Wirebook's <code>kgsd</code> speaks this. Where nobody learned
    what the original server did, the page marks a guess and says what <code>kgsd</code> does.</p>

  <h2>The connection</h2>

  <p>The client opens with one byte, 4, and the server answers with one byte, 3. All that the server sends
    from then on is a single zlib stream, flushed after each batch and never finished. A client that opens
    with 3 gets no compression.</p>

  <p>Each side also masks its frames with a running state that starts at 0. The examples on this page are
    plain frames, as they are before masking.</p>

  <table>
    <tr><th>Sender</th><th>Mask</th><th>State after each frame</th></tr>
    <tr><td>client</td><td>The first byte is XORed with <code>state &gt;&gt; 24</code>.</td>
      <td><code>state × 0x04C2AF9B + 0xFFFFFFFB + length</code>, modulo 2<sup>32</sup></td></tr>
    <tr><td>server</td><td>In a frame of more than 44 bytes, the state is subtracted from the id.</td>
      <td><code>state × (id − 0x6CDD) + name[id % len(name)]</code>, modulo 2<sup>16</sup></td></tr>
  </table>

  <p>Here <code>name</code> is the one in the client's latest <ref message="login" origin="client"/>, or a
    single space before the first. None of this is encryption: whoever sees the bytes can read them.</p>

  <frame>
    <p>No frame passes 65,535 bytes, so long lists and trees travel as several messages. Ids from 0x4000 up
      address a room or a game, and their body starts with its <ref type="channel"/>.</p>
    <member name="length" type="u16" size-of="length..body">Counts the whole frame, itself included.</member>
    <member name="id" type="u16" selects="message" display="hex"/>
    <body/>
  </frame>

  <h2>Text and numbers</h2>

  <type name="username" type="text" encoding="ascii" size="10">How every message names a person. Empty for nobody.</type>
  <type name="string" type="text" encoding="utf-16le" terminator="0" at-end="omitted">Text that ends with the
    message. Inside a list it ends with a zero unit.</type>
  <type name="zstring" type="text" encoding="utf-16le" terminator="0" at-end="optional">Text that is always written
    with a zero unit after it.</type>
  <type name="realname" type="text" encoding="utf-16le" size="100">Up to 50 UTF-16 units.</type>
  <type name="email" type="text" encoding="utf-16le" size="140">Up to 70 UTF-16 units.</type>
  <type name="biography" type="text" encoding="utf-16le" size="2000">Up to 1,000 UTF-16 units.</type>
  <type name="url" type="text" encoding="ascii" size="100">A web address.</type>
  <type name="password" type="u64" secret="true">Start from 0, and for each character multiply by 1055 and add its
    code. The number opens the account just as the password does, so guard it as well.</type>
  <type name="channel" type="u16">A room or a game. They share one range of numbers, and a number is used again
    once its channel has closed.</type>
  <type name="komi" type="i16" multiplier="2">The points that White receives for playing second.</type>
  <type name="seconds" type="u32" multiplier="1000">Time on a clock, exact to the millisecond.</type>
  <type name="timestamp" type="u64">Milliseconds since 1970 began, in UTC. A recorded game is known by the
    timestamp of its start.</type>

  <h2>Named values</h2>

  <enum name="colour" type="u8">
    <value name="black" is="0"/>
    <value name="white" is="1"/>
    <value name="none" is="2">An empty point, or neither player.</value>
  </enum>

  <enum name="ruleset" type="u8">
    <value name="japanese" is="0">Territory and prisoners count. Simple ko. Handicap stones have fixed places.</value>
    <value name="chinese" is="1">Area counts. No position may come back.</value>
    <value name="aga" is="2">Area counts. No position may come back with the same player to move.</value>
    <value name="new_zealand" is="3">Like AGA, and suicide is legal.</value>
  </enum>

  <enum name="timesys" type="u8">
    <value name="none" is="0">No clock.</value>
    <value name="absolute" is="1">Main time and nothing after it.</value>
    <value name="byo_yomi" is="2">Main time, then periods. A period is spent only by a move that outlasts it.</value>
    <value name="canadian" is="3">Main time, then so many stones in each period.</value>
  </enum>

  <enum name="gametype" type="u8">
    <p>The top bit makes a game private.</p>
    <value name="demonstration" is="0">A board on which the owner places both colours.</value>
    <value name="editing" is="1">A recorded game, opened for review.</value>
    <value name="teaching" is="2">A game in which the teacher may stop play to show variations.</value>
    <value name="simul" is="3">One of several games that a player holds at once.</value>
    <value name="free" is="4">A game that leaves ratings alone.</value>
    <value name="rated" is="5">A game whose result changes both ratings.</value>
    <value name="private_demonstration" is="128"/>
    <value name="private_editing" is="129"/>
    <value name="private_teaching" is="130"/>
    <value name="private_simul" is="131" guess="true"/>
    <value name="private_free" is="132" guess="true"/>
    <value name="private_rated" is="133" guess="true"/>
  </enum>

  <enum name="outcome" type="i16">
    <p>How a game ended. A value with no name is twice Black's lead, so −13 says that White won by 6.5.</p>
    <value name="black_by_time" is="16384"/>
    <value name="white_by_time" is="-16384"/>
    <value name="black_by_resignation" is="16385"/>
    <value name="white_by_resignation" is="-16385"/>
    <value name="draw" is="16386">Also a game with no result.</value>
    <value name="adjourned" is="16387"/>
    <value name="unknown" is="16389"/>
  </enum>

  <enum name="room_group" type="u8">
    <value name="main" is="0"/>
    <value name="new" is="1"/>
    <value name="clubs" is="2"/>
    <value name="lessons" is="3"/>
    <value name="tournaments" is="4"/>
    <value name="social" is="5"/>
    <value name="national" is="6"/>
  </enum>

  <enum name="event" type="u32">
    <value name="presence" is="0" guess="true">The user came or went: see the <code>online</code> flag.</value>
    <value name="playing" is="1" guess="true">The user began or stopped playing: see the <code>playing</code> flag.</value>
    <value name="result" is="2">A game of the user's has ended.</value>
  </enum>

  <set name="user_flag" type="u24">
    <value name="robot" is="0x1">The two lowest bits give the kind of user, and kind 1 is a program.</value>
    <value name="admin" is="0x4"/>
    <value name="online" is="0x8"/>
    <value name="idle" is="0x20"/>
    <value name="playing" is="0x80"/>
    <value name="rank_settled" is="0x100">Without it, clients put a question mark after the rank.</value>
    <value name="ranked" is="0x200"/>
    <value name="has_picture" is="0x1000"/>
    <value name="private_email" is="0x2000"/>
    <value name="guest" is="0x20000"/>
  </set>

  <set name="room_flag" type="u8">
    <value name="admin" is="0x01" guess="true">For administrators alone.</value>
    <value name="default" is="0x04">A client joins this room as soon as it has logged in.</value>
    <value name="private" is="0x10">Only those whom the owner has let in may join.</value>
  </set>

  <set name="game_flag" type="u16">
    <value name="scored" is="1">The game is over, and <code>moves</code> holds its <ref type="outcome"/>.</value>
    <value name="adjourned" is="2">A player is away, and play waits.</value>
    <value name="uploaded" is="4">The tree came from a client.</value>
  </set>

  <set name="offer_flag" type="u8">
    <value name="global" is="2">Show the offer to everyone, whatever rooms they are in.</value>
  </set>

  <set name="load_flag" type="u8">
    <value name="private" is="2"/>
  </set>

  <h2>Structures</h2>

  <struct name="user">
    <p>A person and their state. What a client writes here about itself counts for nothing: the server knows
      who is on the connection.</p>
    <member name="name" type="username"/>
    <member name="flags" type="user_flag" default="0"/>
    <member name="rank" type="u8" default="0">0 for none. 1 to 30 are 30 kyu to 1 kyu, 31 to 39 are 1 dan to 9 dan,
      and professionals start at 40.</member>
  </struct>

  <struct name="rules">
    <p>The terms on which a game is played.</p>
    <member name="ruleset" type="ruleset" default="japanese"/>
    <member name="size" type="u8" default="19">Lines a side, from 2 to 38.</member>
    <member name="handicap" type="u8" default="0">Black's extra stones. A handicap of 1 travels as 0.</member>
    <member name="komi" type="komi"/>
    <member name="timesys" type="timesys" default="none"/>
    <member name="time" type="u32" default="0">Main time, in seconds.</member>
    <member name="interval" type="u32" default="0">One period of overtime, in seconds.</member>
    <member name="count" type="u16" default="0">Periods in byo-yomi; stones a period in Canadian time.</member>
  </struct>

  <struct name="game">
    <p>A line of a room's game list. An offer is a game too, with a negative handicap.</p>
    <member name="channel" type="channel"/>
    <member name="type" type="gametype"/>
    <member name="black" type="user"/>
    <member name="white" type="user"/>
    <member name="owner" type="user">Who made the offer, or holds the board of a demonstration or review. Nobody
      once two players have agreed on a game.</member>
    <member name="size" type="u8"/>
    <member name="handicap" type="i8">−1 while the game is only an offer.</member>
    <member name="komi" type="komi"/>
    <member name="moves" type="i16">The number of moves so far or, with the <code>scored</code> flag, the
      <ref type="outcome"/>.</member>
    <member name="flags" type="game_flag"/>
    <member name="observers" type="u32">How many have joined it.</member>
    <member name="saved" type="bool">Whether the server keeps a record of it.</member>
    <member name="notes" type="zstring" guard="handicap &lt; 0">What the owner says about the offer.</member>
  </struct>

  <struct name="room_game">
    <p>A game, and where to find it.</p>
    <member name="channel" type="channel">Its room.</member>
    <member name="game" type="game"/>
  </struct>

  <struct name="room">
    <p>A line of the room list.</p>
    <member name="channel" type="channel"/>
    <member name="flags" type="room_flag"/>
    <member name="group" type="room_group"/>
    <member name="users" type="u16">How many are in it.</member>
    <member name="games" type="u16">How many games and offers it holds.</member>
    <member name="name" type="string"/>
  </struct>

  <struct name="scorevalues">
    <p>One player's count at the end of a game.</p>
    <member name="score" type="i32" multiplier="4">The total.</member>
    <member name="territory" type="u32"/>
    <member name="captures" type="u32"/>
    <member name="i3" type="u32" default="0" guess="true">Never seen to be other than 0.</member>
    <member name="f2" type="u32" default="0" guess="true">Never seen to be other than 0.</member>
    <member name="komi" type="i32" multiplier="4"/>
    <member name="i4" type="u32" default="0" guess="true">Never seen to be other than 0.</member>
  </struct>

  <struct name="game_record">
    <p>A line of somebody's past games. <ref message="load_game"/> opens the game itself.</p>
    <member name="timestamp" type="timestamp">When it began.</member>
    <member name="type" type="gametype"/>
    <member name="handicap" type="u8"/>
    <member name="revision" type="u16" default="0">Tells saved copies of one game apart.</member>
    <member name="black" type="user"/>
    <member name="white" type="user"/>
    <member name="owner" type="user"/>
    <member name="komi" type="i12" multiplier="2"/>
    <member name="unknown1" type="u4" default="0" guess="true"/>
    <member name="score" type="outcome"/>
    <member name="size" type="u6"/>
    <member name="unknown2" type="u1" default="0" guess="true"/>
    <member name="in_play" type="bool1" default="false">The game is still going on.</member>
    <member name="flags" type="u8" default="0" guess="true">Its meaning was never found.</member>
  </struct>

  <struct name="challenge_defaults">
    <p>What a client puts in its form for a new game. It holds the settings of every time system at once.</p>
    <member name="gametype" type="gametype"/>
    <member name="ruleset" type="ruleset" guess="true"/>
    <member name="size" type="u32"/>
    <member name="timesys" type="u32">A <ref type="timesys"/>, four bytes wide.</member>
    <member name="time" type="u32">Main time, in seconds.</member>
    <member name="byo_time" type="u32">Seconds in a byo-yomi period.</member>
    <member name="byo_periods" type="u32"/>
    <member name="can_time" type="u32">Seconds in a Canadian period.</member>
    <member name="can_stones" type="u32"/>
    <member name="notes" type="string" default=""/>
  </struct>

  <h2>Game trees</h2>

  <union name="tree_record" tag="u8">
    <p>A game travels as a list of edits to a tree like SGF's. Nodes are numbered from 0 in the order of their
      making, and the first record of a tree makes the root. One node is <em>selected</em>, and every record that
      carries a property applies to it.</p>
    <p>When a message ends, the client shows the selected node. So an update that touches another node selects
      the current one again before it ends.</p>
    <p><code>x</code> and <code>y</code> count from 0 at the top left. Adding 128 to the tag of a mark takes the mark
      away.</p>

    <case name="add_node" tag="127">
      <p>Makes a node and selects it.</p>
      <padding size="1"/>
      <member name="parent" type="i32">−1 for the root.</member>
    </case>
    <case name="select_node" tag="126">
      <p>Chooses the node for the records that follow.</p>
      <member name="node" type="i32"/>
    </case>
    <case name="set_current" tag="125">
      <p>Moves the board that everyone sees to this node.</p>
      <member name="node" type="i32"/>
    </case>

    <case name="move" tag="14">
      <p>A stone is played, and takes what it captures. 255, 255 is a pass.</p>
      <member name="colour" type="colour"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="set_stone" tag="17, 16">
      <p>Sets a point without capturing, as for handicap stones. The colour <code>none</code> empties it.</p>
      <member name="colour" type="colour"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="clock" tag="18">
      <p>A player's clock after the move of this node.</p>
      <member name="colour" type="colour"/>
      <member name="count" type="u32">In byo-yomi, the periods left. In Canadian time, 0 during main time and then
        the stones left to play.</member>
      <member name="time" type="seconds">In byo-yomi, main time and all the periods left, added up.</member>
    </case>
    <case name="comment" tag="24">
      <p>Adds to the end of the node's comment. Talk has the form <code>name [rank]: text</code> and a newline.</p>
      <member name="text" type="zstring"/>
    </case>
    <case name="move_number" tag="28">
      <p>The number to show for this move.</p>
      <member name="text" type="zstring"/>
    </case>

    <case name="circle" tag="15"> <member name="x" type="u8"/> <member name="y" type="u8"/> </case>
    <case name="triangle" tag="20"> <member name="x" type="u8"/> <member name="y" type="u8"/> </case>
    <case name="square" tag="21"> <member name="x" type="u8"/> <member name="y" type="u8"/> </case>
    <case name="label" tag="19">
      <member name="x" type="u8"/> <member name="y" type="u8"/> <member name="text" type="zstring"/>
    </case>
    <case name="territory" tag="22">
      <p>The point counts for this colour.</p>
      <member name="colour" type="colour"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="dead" tag="23">
      <p>The stone on this point counts as captured.</p>
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="remove_circle" tag="143"> <member name="x" type="u8"/> <member name="y" type="u8"/> </case>
    <case name="remove_triangle" tag="148"> <member name="x" type="u8"/> <member name="y" type="u8"/> </case>
    <case name="remove_square" tag="149"> <member name="x" type="u8"/> <member name="y" type="u8"/> </case>
    <case name="remove_label" tag="147">
      <member name="x" type="u8"/> <member name="y" type="u8"/> <member name="text" type="zstring" default=""/>
    </case>
    <case name="remove_territory" tag="150">
      <member name="colour" type="colour"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="remove_dead" tag="151"> <member name="x" type="u8"/> <member name="y" type="u8"/> </case>

    <case name="score" tag="34">
      <p>A player's points as the dead stones are marked now.</p>
      <member name="colour" type="colour"/>
      <member name="points" type="i32" multiplier="1000"/>
    </case>
    <case name="result" tag="25">
      <member name="outcome" type="i32">An <ref type="outcome"/>, four bytes wide.</member>
    </case>

    <case name="rules" tag="0">
      <p>Stands in the root, before any stone.</p>
      <member name="rules" type="rules"/>
    </case>
    <case name="game_name" tag="1"> <member name="text" type="zstring"/> </case>
    <case name="player_name" tag="2">
      <member name="colour" type="colour"/> <member name="name" type="zstring"/>
    </case>
    <case name="player_rank" tag="3">
      <member name="colour" type="colour"/>
      <member name="rank" type="u32">On the scale of <ref type="user"/>.</member>
    </case>
    <case name="date" tag="4"> <member name="text" type="zstring"/> </case>
    <case name="game_id" tag="6" guess="true"> <member name="text" type="zstring"/> </case>
    <case name="copyright" tag="9" guess="true"> <member name="text" type="zstring"/> </case>
    <case name="info_5" tag="5" guess="true">
      <p>This and the next five hold more facts about the game. Which tag holds which is not known.</p>
      <member name="text" type="zstring"/>
    </case>
    <case name="info_7" tag="7" guess="true"> <member name="text" type="zstring"/> </case>
    <case name="info_8" tag="8" guess="true"> <member name="text" type="zstring"/> </case>
    <case name="info_11" tag="11" guess="true"> <member name="text" type="zstring"/> </case>
    <case name="info_12" tag="12" guess="true"> <member name="text" type="zstring"/> </case>
    <case name="info_13" tag="13" guess="true"> <member name="text" type="zstring"/> </case>
    <case name="unknown_26" tag="26" guess="true"> <member name="flag" type="u8"/> </case>
    <case name="unknown_29" tag="29" guess="true">
      <p>Read it, but never send it.</p>
      <member name="text" type="zstring"/>
    </case>
  </union>

  <h2>Logging in and out</h2>

  <message name="login" origin="client" id="0x0000">
    <p>Opens a session. Success is <ref reply="login_ok"/>, then <ref reply="upd_rooms"/>,
      <ref reply="chal_defaults"/>, each waiting <ref reply="memo"/> and last <ref reply="login_done"/>. Failure is
      <ref reply="login_wrong_password"/>, <ref reply="login_unknown_user"/>, <ref reply="login_name_taken"/> or
      <ref reply="login_blocked"/>.</p>
    <member name="ver_major" type="u32" default="2">With the next two, the client's version.</member>
    <member name="ver_minor" type="u32" default="6"/>
    <member name="ver_micro" type="u32" default="1"/>
    <member name="name" type="username"/>
    <member name="password" type="password" default="0">0 from a guest. <code>kgsd</code> also takes a resume token
      here: see <ref message="userinfo"/>.</member>
    <member name="guest" type="bool" default="true">Asks for the name without an account.</member>
    <member name="_unknown3" type="u16" default="0" guess="true"/>
    <member name="locale" type="text" encoding="ascii" size="5" default="en_US">Language and country.</member>
    <member name="clientver" type="bytes" default="">The program's name for itself, in ASCII. Wirebook's clients
      start it with <code>wirebook</code>.</member>
    <example title="A guest called ann"
             bytes="2c00 0000 02000000 06000000 01000000 616e6e00000000000000 0000000000000000 01 0000 656e5f5553 676f">
      {"ver_major": 2, "ver_minor": 6, "ver_micro": 1, "name": "ann", "password": 0, "guest": true,
       "_unknown3": 0, "locale": "en_US", "clientver": "676f"}
    </example>
  </message>

  <message name="login_ok" origin="server" id="0x0001">
    <p>The client is in.</p>
    <member name="user" type="user">Who the server takes it to be.</member>
    <member name="unknown1" type="u16" default="0" guess="true"/>
    <member name="unknown2" type="u16" default="0" guess="true"/>
    <example bytes="1600 0100 616e6e00000000000000 080002 00 0000 0000">
      {"user": {"name": "ann", "flags": ["online", "guest"], "rank": 0}, "unknown1": 0, "unknown2": 0}
    </example>
  </message>

  <message name="login_ok_old_client" origin="server" id="0x0002">
    <p>The client is in, though a newer version of it exists.</p>
    <member name="user" type="user"/>
    <member name="unknown1" type="u16" default="0" guess="true"/>
    <member name="unknown2" type="u16" default="0" guess="true"/>
  </message>

  <message name="login_client_too_old" origin="server" id="0x0003">
    <p>Refused: the server no longer serves this version of the client.</p>
    <member name="user" type="user"/>
    <member name="unknown1" type="u16" default="0" guess="true"/>
    <member name="unknown2" type="u16" default="0" guess="true"/>
  </message>

  <message name="login_wrong_password" origin="server" id="0x0004">
    <p>Refused: the account has another password.</p>
    <member name="user" type="user"/>
    <member name="unknown1" type="u16" default="0" guess="true"/>
    <member name="unknown2" type="u16" default="0" guess="true"/>
  </message>

  <message name="login_unknown_user" origin="server" id="0x0005">
    <p>Refused: no account has that name.</p>
    <member name="user" type="user"/>
    <member name="unknown1" type="u16" default="0" guess="true"/>
    <member name="unknown2" type="u16" default="0" guess="true"/>
  </message>

  <message name="login_name_taken" origin="server" id="0x0006">
    <p>Refused: a guest asked for a name that belongs to somebody else.</p>
    <member name="user" type="user"/>
    <member name="unknown1" type="u16" default="0" guess="true"/>
    <member name="unknown2" type="u16" default="0" guess="true"/>
  </message>

  <message name="login_blocked" origin="server" id="0x0022">
    <p>The user or the address is not welcome. It may come in place of a login's answer or end a session.</p>
    <member name="reason" type="string">For the user to read.</member>
  </message>

  <message name="login_done" origin="server" id="0x030c">
    <p>Everything that follows a login has been sent.</p>
    <example bytes="0400 0c03">{}</example>
  </message>

  <message name="login_replaced" origin="server" id="0x0018">
    <p>The same user has logged in somewhere else, and this connection ends.</p>
  </message>

  <message name="quit" origin="client" id="0xffff">
    <p>The user is leaving on purpose.</p>
  </message>

  <message name="ping" origin="client" id="0x001d">
    <p>Shows that the connection is alive. <code>kgsd</code> answers Wirebook's clients with <ref reply="ping"/>.</p>
  </message>

  <message name="ping" origin="server" id="0x001d">
    <p>Keeps a quiet connection open. It needs no answer.</p>
  </message>

  <message name="idle_warn" origin="server" id="0x0016">
    <p>The user has done nothing for a long time. Unless <ref reply="idle_reset"/> or some other request comes
      within about ten minutes, <ref message="idle_err"/> follows.</p>
  </message>

  <message name="idle_reset" origin="client" id="0x0016">
    <p>The user is still there.</p>
  </message>

  <message name="idle_err" origin="server" id="0x001c">
    <p>The session ends because <ref message="idle_warn"/> went unheeded.</p>
  </message>

  <h2>People</h2>

  <message name="req_userinfo" origin="client" id="0x0007">
    <p>Asks for a profile: <ref reply="userinfo"/> or <ref reply="userinfo_failed"/>. Only its length tells it from
      <ref message="update_userinfo"/>.</p>
    <member name="name" type="username"/>
    <example bytes="0e00 0700 626f6200000000000000">{"name": "bob"}</example>
  </message>

  <message name="update_userinfo" origin="client" id="0x0007">
    <p>Replaces the sender's own profile, and gets <ref reply="userinfo_updated"/>. A guest who sets a password
      gains an account, and gets <ref reply="registered"/>.</p>
    <member name="setpass" type="bool" default="false">Whether <code>password</code> is meant.</member>
    <member name="password" type="password" default="0"/>
    <member name="realname" type="realname" default=""/>
    <member name="email" type="email" default=""/>
    <member name="info" type="biography" default=""/>
    <member name="homepage" type="url" default=""/>
    <member name="unused1" type="u64" default="0">The slot that <ref message="userinfo"/> uses for a date.
      <code>kgsd</code> shows the e-mail address to others only if this is 1.</member>
    <member name="unused2" type="u64" default="0"/>
  </message>

  <message name="userinfo" origin="server" id="0x0008">
    <p>A profile.</p>
    <p><code>kgsd</code> sends a Wirebook client its own profile during login, with a <em>resume token</em> in the
      slot where <ref message="update_userinfo"/> has the password. A later <ref message="login" origin="client"/>
      may give the token in place of the password.</p>
    <member name="_unused0" type="bool" default="false">From <code>kgsd</code>: whether a token follows.</member>
    <member name="user" type="user"/>
    <member name="_unused1" type="password" default="0">From <code>kgsd</code>: the token.</member>
    <member name="realname" type="realname" default=""/>
    <member name="email" type="email" default=""/>
    <member name="info" type="biography" default=""/>
    <member name="homepage" type="url" default=""/>
    <member name="regdate" type="timestamp" default="0">When the account was made; 0 for a guest.</member>
    <member name="lastlogin" type="timestamp" default="0"/>
  </message>

  <message name="userinfo_failed" origin="server" id="0x0012" guess="true">
    <p>Nobody of that name is known.</p>
    <member name="name" type="username"/>
  </message>

  <message name="registered" origin="server" id="0x0009">
    <p>The guest now has an account.</p>
    <member name="name" type="username"/>
  </message>

  <message name="userinfo_updated" origin="server" id="0x000a">
    <p>The new profile is stored.</p>
    <member name="name" type="username"/>
  </message>

  <message name="userinfo_update_failed" origin="server" id="0x000b">
    <p>The profile was not stored, for want of an account to hold it.</p>
    <member name="name" type="username"/>
  </message>

  <message name="too_many_unfinished" origin="server" id="0x0020">
    <p>The user may not have a rank until some adjourned games are played out.</p>
  </message>

  <message name="req_pic" origin="client" id="0x0021">
    <p>Asks for somebody's <ref reply="userpic"/>. Only its length tells it from <ref message="upload_pic"/>.</p>
    <member name="name" type="username"/>
  </message>

  <message name="upload_pic" origin="client" id="0x0021">
    <p>Sets the sender's picture.</p>
    <member name="name" type="username"/>
    <member name="data" type="bytes">A JPEG file of at most 7 KB, 141 pixels wide and 200 high.</member>
  </message>

  <message name="userpic" origin="server" id="0x0021">
    <p>A user's picture.</p>
    <member name="name" type="username"/>
    <member name="data" type="bytes">A JPEG file.</member>
  </message>

  <message name="req_usergraph" origin="client" id="0x001e">
    <p>Asks how somebody's rank has moved: <ref reply="usergraph"/>.</p>
    <member name="name" type="username"/>
  </message>

  <message name="usergraph" origin="server" id="0x001e">
    <p>A rating for each day, ending with today's. A user who has never had a rating has none.</p>
    <member name="name" type="username"/>
    <member name="data" type="i16" repeat="rest">Hundredths of a rank, with 1 dan at 0 and 1 kyu at −100.</member>
    <example title="From 2 kyu to 1 dan" bytes="1400 1e00 626f6200000000000000 38ff 9cff 0000">
      {"name": "bob", "data": [-200, -100, 0]}
    </example>
  </message>

  <message name="req_game_record" origin="client" id="0x0413">
    <p>Asks for a page of somebody's past games: <ref reply="game_record"/>.</p>
    <member name="name" type="username"/>
    <member name="timestamp" type="timestamp" default="0">Only games older than this. 0 asks for the latest.</member>
  </message>

  <message name="game_record" origin="server" id="0x0414">
    <p>A page of past games, the oldest first.</p>
    <member name="name" type="username"/>
    <member name="more" type="bool">This is not the earliest page. <ref reply="req_game_record"/> pages
      backwards from <code>games[0].timestamp</code>.</member>
    <member name="games" type="game_record" repeat="rest"/>
  </message>

  <message name="notify_add" origin="client" id="0x0200" guess="true">
    <p>Follows another user for the rest of the session, by <ref reply="notify_event"/>.</p>
    <member name="name" type="username"/>
  </message>

  <message name="notify_del" origin="client" id="0x0201" guess="true">
    <p>Stops following a user.</p>
    <member name="name" type="username"/>
  </message>

  <message name="notify_event" origin="server" id="0x0202" guess="true">
    <p>News of a user whom the client follows.</p>
    <member name="event" type="event"/>
    <member name="user" type="user"/>
    <member name="gamerecord" type="game_record" guard="event == 2">The game that ended.</member>
    <example bytes="1600 0202 00000000 626f6200000000000000 080300 1f">
      {"event": "presence", "user": {"name": "bob", "flags": ["online", "rank_settled", "ranked"], "rank": 31}}
    </example>
  </message>

  <h2>Private chat, memos and notices</h2>

  <message name="msg_chat" origin="client" id="0x0013">
    <p>Says something to one user who is online. Both of them get <ref reply="msg_chat"/>.</p>
    <member name="name" type="username">The speaker.</member>
    <member name="name2" type="username">The listener.</member>
    <member name="message" type="string"/>
    <example bytes="1c00 1300 616e6e00000000000000 626f6200000000000000 68006900">
      {"name": "ann", "name2": "bob", "message": "hi"}
    </example>
  </message>

  <message name="msg_chat" origin="server" id="0x0013">
    <p>A line of private chat. <code>kgsd</code> also explains a refusal this way, speaking as the user
      <code>kgsd</code>: the request's name, its channel or 0, a colon and the reason.</p>
    <member name="name" type="username">The speaker.</member>
    <member name="name2" type="username">The listener.</member>
    <member name="message" type="string"/>
  </message>

  <message name="send_memo" origin="client" id="0x0023">
    <p>Leaves a note for a user who is away. The answer is <ref reply="memo_sent"/>,
      <ref reply="memo_unknown_user"/>, <ref reply="memo_user_online"/>, <ref reply="memo_refused"/> or
      <ref reply="memo_box_full"/>.</p>
    <member name="name" type="username">Whom it is for.</member>
    <member name="cid" type="u16" default="1">Chosen by the client, and repeated in the answer.</member>
    <member name="msg" type="string"/>
  </message>

  <message name="memo_sent" origin="server" id="0x002a">
    <p>The memo waits for its reader.</p>
    <member name="name" type="username"/>
    <member name="cid" type="u16"/>
  </message>

  <message name="memo_unknown_user" origin="server" id="0x0025">
    <p>No account has that name.</p>
    <member name="name" type="username"/>
    <member name="cid" type="u16"/>
  </message>

  <message name="memo_refused" origin="server" id="0x0026" guess="true">
    <p>The memo was not taken. <code>kgsd</code> sends this to a guest.</p>
    <member name="name" type="username"/>
    <member name="cid" type="u16"/>
  </message>

  <message name="memo_user_online" origin="server" id="0x0027">
    <p>The user is here, so <ref reply="msg_chat"/> is the way to reach them.</p>
    <member name="name" type="username"/>
    <member name="cid" type="u16"/>
  </message>

  <message name="memo_box_full" origin="server" id="0x0028" guess="true">
    <p>The memo was not taken. <code>kgsd</code> sends this when too many are waiting already.</p>
    <member name="name" type="username"/>
    <member name="cid" type="u16"/>
  </message>

  <message name="memo" origin="server" id="0x0029">
    <p>A note left while the user was away. It comes at every login until <ref reply="delete_memos"/>.</p>
    <member name="name" type="username">Its writer.</member>
    <member name="time" type="timestamp"/>
    <member name="message" type="zstring"/>
    <example bytes="1c00 2900 626f6200000000000000 0010a5d4e8000000 680069000000">
      {"name": "bob", "time": 1000000000000, "message": "hi"}
    </example>
  </message>

  <message name="delete_memos" origin="client" id="0x0024">
    <p>Throws away every memo that the sender has received.</p>
  </message>

  <message name="gnotice" origin="client" id="0x0100" guess="true">
    <p>An administrator's announcement, which everyone gets as <ref reply="gnotice"/>.</p>
    <member name="notice" type="string"/>
  </message>

  <message name="gnotice" origin="server" id="0x0100">
    <p>An announcement to all who are online.</p>
    <member name="notice" type="string"/>
  </message>

  <h2>Statistics</h2>

  <message name="req_stats" origin="client" id="0x0014">
    <p>Asks for <ref reply="stats"/>.</p>
  </message>

  <message name="stats" origin="server" id="0x0015">
    <p>The server's counters. A name that ends in <code>_cur</code> is the figure now, <code>_max</code> the highest
      since the server started, and <code>_lim</code> the most that it allows.</p>
    <member name="ver_major" type="u16">With the next two, the server's version.</member>
    <member name="ver_minor" type="u16"/>
    <member name="ver_micro" type="u16"/>
    <member name="boot_time" type="timestamp"/>
    <member name="users_cur" type="u32"/>
    <member name="users_max" type="u32"/>
    <member name="users_lim" type="u32"/>
    <member name="accts_cur" type="u32">Accounts.</member>
    <member name="accts_max" type="u32"/>
    <member name="unknown1" type="u32" default="0" guess="true"/>
    <member name="work_max" type="u32" default="0" guess="true"/>
    <member name="rooms_cur" type="u32"/>
    <member name="rooms_max" type="u32"/>
    <member name="rooms_lim" type="u32"/>
    <member name="games_cur" type="u32"/>
    <member name="games_max" type="u32"/>
    <member name="games_lim" type="u32"/>
    <member name="results_cur" type="u32" guess="true">From <code>kgsd</code>: finished games on record.</member>
    <member name="results_max" type="u32" guess="true"/>
    <member name="unknown2" type="u32" default="0" guess="true"/>
    <member name="params_cur" type="u32" default="0" guess="true"/>
    <member name="params_max" type="u32" default="0" guess="true"/>
    <member name="bytes_in" type="u64"/>
    <member name="packets_in" type="u64"/>
    <member name="bytes_out" type="u64"/>
    <member name="packets_out" type="u64"/>
  </message>

  <h2>Rooms</h2>

  <message name="list_rooms" origin="client" id="0x0318">
    <p>Asks for one group's rooms: <ref reply="upd_rooms"/>.</p>
    <member name="group" type="room_group"/>
    <example bytes="0500 1803 02">{"group": "clubs"}</example>
  </message>

  <message name="req_upd_rooms" origin="client" id="0x031b">
    <p>Asks for one room's line: <ref reply="upd_rooms"/>.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="upd_rooms" origin="server" id="0x0318">
    <p>Adds these rooms to the client's list, or brings them up to date.</p>
    <member name="rooms" type="room" repeat="rest"/>
    <example bytes="1600 1803 0100 04 00 0c00 0300 4d00610069006e000000">
      {"rooms": [{"channel": 1, "flags": ["default"], "group": "main", "users": 12, "games": 3, "name": "Main"}]}
    </example>
  </message>

  <message name="new_room" origin="client" id="0x031a" guess="true">
    <p>Opens a room. <code>kgsd</code> answers with <ref reply="upd_rooms"/> and puts the sender in it.</p>
    <member name="owner" type="username" default=""/>
    <member name="i1" type="u32" default="0" guess="true"/>
    <member name="b1" type="u8" default="0" guess="true"/>
    <member name="b2" type="u8" default="255" guess="true"/>
    <member name="b3" type="u8" default="255" guess="true"/>
    <member name="group" type="room_group" default="new"/>
    <member name="name" type="zstring"/>
    <member name="description" type="zstring" default=""/>
    <member name="flags" type="room_flag" default="0"/>
  </message>

  <message name="del_room" origin="server" id="0x4303">
    <p>The room is gone.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="join_room" origin="client" id="0x4300">
    <p>Enters a room. The client gets <ref reply="join_room"/> with all who are there and <ref reply="upd_games"/>
      with its games, or else <ref reply="priv_room"/>.</p>
    <member name="channel" type="channel"/>
    <member name="user" type="user">The sender.</member>
  </message>

  <message name="join_room" origin="server" id="0x4300">
    <p>These users are in the room, newly or with a changed state. A client knows that it has entered when it finds
      its own name, spelled as it logged in.</p>
    <member name="channel" type="channel"/>
    <member name="users" type="user" repeat="rest"/>
    <example bytes="2200 0043 0100 616e6e00000000000000 080002 00 626f6200000000000000 880300 1c">
      {"channel": 1, "users": [{"name": "ann", "flags": ["online", "guest"], "rank": 0},
                               {"name": "bob", "flags": ["online", "playing", "rank_settled", "ranked"], "rank": 28}]}
    </example>
  </message>

  <message name="priv_room" origin="server" id="0x0310">
    <p>The room is private, and the user has not been let in.</p>
    <member name="name" type="string">The room's name.</member>
  </message>

  <message name="part_room" origin="client" id="0x4302">
    <p>Leaves a room. Everyone in it, the sender too, gets <ref reply="part_room"/>.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username">The sender or, from the room's owner or an administrator, a user to send out.</member>
  </message>

  <message name="part_room" origin="server" id="0x4302">
    <p>Somebody has left the room.</p>
    <member name="channel" type="channel"/>
    <member name="user" type="user"/>
  </message>

  <message name="msg_room" origin="client" id="0x4301">
    <p>Speaks in a room. Everyone in it, the sender too, gets <ref reply="msg_room"/>.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username">The sender.</member>
    <member name="message" type="string"/>
    <example bytes="1400 0143 0100 616e6e00000000000000 f2568178">{"channel": 1, "name": "ann", "message": "囲碁"}</example>
  </message>

  <message name="msg_room" origin="server" id="0x4301">
    <p>A line of a room's chat.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username"/>
    <member name="message" type="string"/>
  </message>

  <message name="req_desc" origin="client" id="0x4319">
    <p>Asks what a room is for: <ref reply="desc_room"/>.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="desc_room" origin="server" id="0x4319">
    <p>Who runs a room, and what they say about it.</p>
    <member name="channel" type="channel"/>
    <member name="owner" type="username"/>
    <member name="description" type="string"/>
  </message>

  <message name="req_games" origin="client" id="0x430b">
    <p>Asks for a room's games afresh: <ref reply="upd_games"/>. Move counts in the list change without notice, so
      a client repeats this about once a minute.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="upd_games" origin="server" id="0x4304">
    <p>Adds these games to a room's list, or brings them up to date. <ref message="del_game"/> takes one off.</p>
    <member name="channel" type="channel">The room.</member>
    <member name="games" type="game" repeat="rest"/>
    <example title="An open offer"
             bytes="4600 0443 0100 0300 04 0000000000000000000000000000 0000000000000000000000000000
                    616e6e00000000000000 080002 00 09 ff 0d00 0000 0000 01000000 00 680069000000">
      {"channel": 1, "games": [{"channel": 3, "type": "free",
        "black": {"name": "", "flags": [], "rank": 0}, "white": {"name": "", "flags": [], "rank": 0},
        "owner": {"name": "ann", "flags": ["online", "guest"], "rank": 0},
        "size": 9, "handicap": -1, "komi": 6.5, "moves": 0, "flags": [], "observers": 1, "saved": false, "notes": "hi"}]}
    </example>
  </message>

  <h2>Offers and challenges</h2>

  <message name="chal_defaults" origin="server" id="0x0411">
    <p>The terms to suggest for the user's next offer. Sent during login.</p>
    <member name="channel" type="channel" default="0"/>
    <member name="defaults" type="challenge_defaults"/>
  </message>

  <message name="timewarning_default" origin="server" id="0x001b" guess="true">
    <p>Perhaps how many seconds before the end a clock should warn.</p>
    <member name="channel" type="channel" default="0"/>
    <member name="time" type="u16"/>
  </message>

  <message name="new_game" origin="client" id="0x4305">
    <p>Offers a game, or opens a demonstration board. The room gets <ref reply="upd_games"/>; the sender then gets
      <ref reply="upd_observers"/> and last <ref reply="new_game"/>. It may fail with
      <ref reply="already_playing"/> or <ref reply="out_of_boards"/>.</p>
    <member name="channel" type="channel">The room.</member>
    <member name="cid" type="u16" default="1">Chosen by the client, and repeated in the answer.</member>
    <member name="gametype" type="gametype" default="free"/>
    <member name="flags" type="offer_flag" default="0"/>
    <member name="rules" type="rules">With no clock, the three time members may hold anything.</member>
    <member name="notes" type="string" default=""/>
    <example title="9×9, ten minutes and five periods of 30 seconds"
             bytes="1a00 0543 0100 0700 04 00 00 09 00 0d00 02 58020000 1e000000 0500">
      {"channel": 1, "cid": 7, "gametype": "free", "flags": [], "notes": "",
       "rules": {"ruleset": "japanese", "size": 9, "handicap": 0, "komi": 6.5,
                 "timesys": "byo_yomi", "time": 600, "interval": 30, "count": 5}}
    </example>
  </message>

  <message name="new_game" origin="server" id="0x442f">
    <p>Tells the client which channel its request made. The client is in that channel already.</p>
    <member name="channel" type="channel"/>
    <member name="cid" type="u16"/>
    <example bytes="0800 2f44 0300 0700">{"channel": 3, "cid": 7}</example>
  </message>

  <message name="already_playing" origin="server" id="0x0412">
    <p>The user must finish one game before starting another.</p>
    <member name="cid" type="u16">That of the request.</member>
  </message>

  <message name="out_of_boards" origin="server" id="0x0419">
    <p>The server holds as many games as it can.</p>
  </message>

  <message name="add_global_challenges" origin="server" id="0x043a">
    <p>Adds to the list of offers that everyone sees, or brings it up to date.</p>
    <member name="games" type="room_game" repeat="rest"/>
  </message>

  <message name="del_global_challenge" origin="server" id="0x443b">
    <p>An offer on that list has been taken or withdrawn.</p>
    <member name="channel" type="channel">The offer.</member>
    <member name="game" type="channel" guess="true">The offer again.</member>
  </message>

  <message name="challenge" origin="client" id="0x4400">
    <p>Proposes terms in an offer that the sender has joined, and reaches the other player as
      <ref reply="challenge"/>. To accept, send the other's terms back unchanged: the game then starts with
      <ref reply="upd_game"/> and <ref reply="set_tree"/>.</p>
    <member name="channel" type="channel"/>
    <member name="black" type="user"/>
    <member name="white" type="user"/>
    <member name="gametype" type="gametype"/>
    <member name="cid" type="u8" default="0" guess="true">Copied from the challenge that this answers.</member>
    <member name="rules" type="rules"/>
  </message>

  <message name="challenge" origin="server" id="0x4400">
    <p>Terms to consider: the offer's own, for a user who has just joined it, or the other player's proposal.
      Answer with <ref reply="challenge"/> or <ref reply="reject_challenge"/>.</p>
    <member name="channel" type="channel"/>
    <member name="black" type="user"/>
    <member name="white" type="user"/>
    <member name="gametype" type="gametype"/>
    <member name="cid" type="u8" default="0" guess="true"/>
    <member name="rules" type="rules"/>
    <member name="notes" type="string" default="">Those of the offer.</member>
  </message>

  <message name="reject_challenge" origin="client" id="0x4429" guess="true">
    <p>Turns a proposal down. Its maker gets <ref reply="reject_challenge"/>.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username">Who proposed it.</member>
    <member name="gametype" type="gametype"/>
    <member name="cid" type="u8" default="0"/>
    <member name="rules" type="rules"/>
  </message>

  <message name="reject_challenge" origin="server" id="0x4429" guess="true">
    <p>The client's proposal was turned down.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username">By whom.</member>
    <member name="gametype" type="gametype"/>
    <member name="cid" type="u8" default="0"/>
    <member name="rules" type="rules"/>
  </message>

  <message name="challenger_left" origin="server" id="0x0420">
    <p>The other player left the offer before the challenge reached them.</p>
  </message>

  <h2>Joining and watching a game</h2>

  <message name="join_game" origin="client" id="0x4403">
    <p>Enters a game or an offer. The client gets <ref reply="upd_observers"/> and <ref reply="upd_game"/>; then for a
      game its tree and <ref reply="set_gametime"/>, and for an offer <ref reply="challenge"/>. A private game
      answers <ref reply="private_game"/>.</p>
    <member name="channel" type="channel"/>
    <member name="user" type="user">The sender.</member>
  </message>

  <message name="private_game" origin="server" id="0x0421">
    <p>The game is private, and the user has not been let in.</p>
  </message>

  <message name="upd_observers" origin="server" id="0x4403">
    <p>These users are in the game, players included. A client knows that it has entered when it finds its own name,
      which can happen unasked.</p>
    <member name="channel" type="channel"/>
    <member name="users" type="user" repeat="rest"/>
  </message>

  <message name="part_game" origin="client" id="0x4404">
    <p>Leaves a game. Everyone in it, the sender too, gets <ref reply="del_observer"/>.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username">The sender or, from the board's owner or an administrator, a user to send out.</member>
  </message>

  <message name="del_observer" origin="server" id="0x4404">
    <p>Somebody has left the game.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username"/>
  </message>

  <message name="upd_game" origin="server" id="0x4401">
    <p>The game's line has changed: it has started, been adjourned or ended.</p>
    <member name="channel" type="channel"/>
    <member name="game" type="game"/>
  </message>

  <message name="upd_game2" origin="server" id="0x041c" guess="true">
    <p>A game's line, sent outside any channel for a reason that was never found.</p>
    <member name="channel_junk" type="u16" default="0"/>
    <member name="game" type="game"/>
  </message>

  <message name="del_game" origin="server" id="0x4402">
    <p>The game's channel has closed. A client that is still in it must get <ref message="del_observer"/> first.</p>
    <member name="channel" type="channel">The game.</member>
  </message>

  <message name="set_tree" origin="server" id="0x4405">
    <p>The whole tree, or its last piece after <ref message="add_tree"/>. A client appends it to what it has, so it
      comes once for each join.</p>
    <member name="channel" type="channel"/>
    <member name="tree" type="tree_record" repeat="rest"/>
    <example title="An empty 9×9 board"
             bytes="1d00 0544 0300 7f00ffffffff 00 00 09 00 0d00 00 00000000 00000000 0000">
      {"channel": 3, "tree": [
        {"case": "add_node", "fields": {"parent": -1}},
        {"case": "rules", "fields": {"rules": {"ruleset": "japanese", "size": 9, "handicap": 0, "komi": 6.5,
                                               "timesys": "none", "time": 0, "interval": 0, "count": 0}}}]}
    </example>
  </message>

  <message name="add_tree" origin="server" id="0x4428">
    <p>A piece of a tree that is too big for one frame. <ref reply="get_tree"/> fetches the next.</p>
    <member name="channel" type="channel"/>
    <member name="tree" type="tree_record" repeat="rest"/>
  </message>

  <message name="get_tree" origin="client" id="0x4408">
    <p>Asks for the next piece of a tree: <ref reply="add_tree"/>, or <ref reply="set_tree"/> for the last.</p>
    <member name="channel" type="channel"/>
    <member name="node" type="u32">How many nodes the client has.</member>
  </message>

  <message name="upd_tree" origin="server" id="0x4406">
    <p>A change to the tree: a move, a comment, marks or a score. A client ignores it until it has had
      <ref message="set_tree" origin="server"/>.</p>
    <member name="channel" type="channel"/>
    <member name="tree" type="tree_record" repeat="rest"/>
    <example title="Black's first move, with its clock"
             bytes="1a00 0644 0300 7f0000000000 0e000206 1200 05000000 ec670b00">
      {"channel": 3, "tree": [
        {"case": "add_node", "fields": {"parent": 0}},
        {"case": "move", "fields": {"colour": "black", "x": 2, "y": 6}},
        {"case": "clock", "fields": {"colour": "black", "count": 5, "time": 747.5}}]}
    </example>
  </message>

  <h2>Playing</h2>

  <message name="game_move" origin="client" id="0x4427">
    <p>Plays a stone, or passes with 255, 255. Everyone in the game gets <ref reply="upd_tree"/>.</p>
    <member name="channel" type="channel"/>
    <member name="x" type="u8">From 0 at the left.</member>
    <member name="y" type="u8">From 0 at the top.</member>
    <example title="A stone" bytes="0800 2744 0300 02 06">{"channel": 3, "x": 2, "y": 6}</example>
    <example title="A pass" bytes="0800 2744 0300 ff ff">{"channel": 3, "x": 255, "y": 255}</example>
  </message>

  <message name="superko" origin="server" id="0x4409">
    <p>The move would bring back an earlier position.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="set_gametime" origin="server" id="0x4437">
    <p>Both clocks as they stand, in the form of a tree's <code>clock</code> record. It follows a join and
      <ref message="add_time"/>.</p>
    <member name="channel" type="channel"/>
    <member name="black_time" type="seconds"/>
    <member name="black_moves" type="u16">Periods or stones left.</member>
    <member name="white_time" type="seconds"/>
    <member name="white_moves" type="u16"/>
    <example bytes="1200 3744 0300 ec670b00 0500 60ea0000 0200">
      {"channel": 3, "black_time": 747.5, "black_moves": 5, "white_time": 60.0, "white_moves": 2}
    </example>
  </message>

  <message name="add_time" origin="client" id="0x440d">
    <p>Gives the sender's opponent more time. Everyone in the game gets <ref reply="set_gametime"/>.</p>
    <member name="channel" type="channel"/>
    <member name="time" type="u32">In seconds.</member>
    <member name="player" type="colour">Whose clock gains. <code>kgsd</code> credits the opponent whatever this says.</member>
    <example title="A minute for White" bytes="0b00 0d44 0300 3c000000 01">{"channel": 3, "time": 60, "player": "white"}</example>
  </message>

  <message name="out_of_time" origin="server" id="0x440c">
    <p>A clock has run out.</p>
    <member name="channel" type="channel"/>
    <member name="player" type="colour">The loser.</member>
  </message>

  <message name="claim_win" origin="client" id="0x440c">
    <p>Claims the game from an opponent who is out of time or, on <code>kgsd</code>, has stayed away too long.</p>
    <member name="channel" type="channel"/>
    <member name="player" type="colour"/>
  </message>

  <message name="req_undo" origin="client" id="0x440e">
    <p>Asks to take back the last move. The opponent gets <ref reply="req_undo"/>.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="req_undo" origin="server" id="0x440e">
    <p>The opponent wants the last move back. Agree with <ref reply="grant_undo"/>, or refuse by playing on.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="grant_undo" origin="client" id="0x440f">
    <p>Agrees to an undo. An <ref reply="upd_tree"/> makes the node before the move current. If a Wirebook client asked
      after its move had been answered, <code>kgsd</code> takes the answer back too.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="resign_game" origin="client" id="0x4410">
    <p>Gives up. Everyone in the game gets <ref reply="resign_game"/>.</p>
    <member name="channel" type="channel"/>
    <member name="player" type="colour">The sender's colour.</member>
  </message>

  <message name="resign_game" origin="server" id="0x4410">
    <p>A player has given up.</p>
    <member name="channel" type="channel"/>
    <member name="player" type="colour">The loser.</member>
    <example bytes="0700 1044 0300 00">{"channel": 3, "player": "black"}</example>
  </message>

  <h2>Scoring</h2>

  <p>After two passes in a row the server adds both scores and the territory marks to the tree. The players mark
    dead stones until both agree to the same count.</p>

  <message name="mark_dead" origin="client" id="0x4407">
    <p>Marks the group on a point. The new count comes as <ref reply="upd_tree"/> and <ref reply="game_done"/>.</p>
    <member name="channel" type="channel"/>
    <member name="x" type="u8"/>
    <member name="y" type="u8"/>
    <member name="dead" type="bool" default="true" guess="true">False brings it back to life.</member>
  </message>

  <message name="game_done" origin="server" id="0x440a">
    <p>Who has agreed to the count on the board. A client forgets this at each <ref message="upd_tree" origin="server"/>,
      so it is sent again after every one.</p>
    <member name="channel" type="channel"/>
    <member name="id" type="u32" display="hex">The low 31 bits change whenever the count does. The top bit warns that
      the change has cancelled somebody's agreement.</member>
    <member name="black" type="bool"/>
    <member name="white" type="bool"/>
    <example title="Black has agreed" bytes="0c00 0a44 0300 02000000 01 00">
      {"channel": 3, "id": 2, "black": true, "white": false}
    </example>
  </message>

  <message name="game_done" origin="client" id="0x440a">
    <p>Agrees to a count. When both players have, <ref reply="final_result"/> and <ref reply="upd_game"/> end the game.</p>
    <member name="channel" type="channel"/>
    <member name="id" type="u32" display="hex">The low 31 bits of the server's id, so that nobody agrees to a count
      that they have not seen.</member>
  </message>

  <message name="final_result" origin="server" id="0x440b">
    <p>The count that both players agreed to.</p>
    <member name="channel" type="channel"/>
    <member name="blackscore" type="scorevalues"/>
    <member name="whitescore" type="scorevalues"/>
  </message>

  <message name="req_result" origin="client" id="0x4433" guess="true">
    <p>Asks how the game ended. <code>kgsd</code> repeats <ref reply="final_result"/> if it was counted, then sends
      <ref reply="upd_game"/> and <ref reply="req_result"/>.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="req_result" origin="server" id="0x4433" guess="true">
    <p>Ends the answer to the client's message of this name.</p>
    <member name="channel" type="channel"/>
  </message>

  <h2>Comments</h2>

  <p>Players do not see what observers say while the game lasts. They are sent it afterwards.</p>

  <message name="msg_game" origin="client" id="0x4436">
    <p>Speaks in a game. The words become a comment on the current node, by <ref reply="upd_tree"/>, or meet
      <ref reply="game_error"/>.</p>
    <member name="channel" type="channel"/>
    <member name="message" type="string"/>
    <example bytes="0a00 3644 0300 67006700">{"channel": 3, "message": "gg"}</example>
  </message>

  <message name="set_comments" origin="server" id="0x442b">
    <p>Replaces a node's comment with the full one.</p>
    <member name="channel" type="channel"/>
    <member name="node" type="u32"/>
    <member name="comments" type="string"/>
  </message>

  <message name="add_comments" origin="server" id="0x442c">
    <p>Adds to the end of a node's comment.</p>
    <member name="channel" type="channel"/>
    <member name="node" type="u32"/>
    <member name="comments" type="string"/>
  </message>

  <message name="more_comments" origin="server" id="0x442d">
    <p>Comments remain after this batch, and <ref reply="more_comments"/> fetches them. The 2004 Perl client fails on
      this message, so <code>kgsd</code> sends it to Wirebook's clients alone; others get every batch at once.</p>
    <member name="channel" type="channel"/>
    <member name="node" type="u32">Where the next batch starts.</member>
    <example bytes="0a00 2d44 0300 78000000">{"channel": 3, "node": 120}</example>
  </message>

  <message name="more_comments" origin="client" id="0x442d">
    <p>Asks for the next batch of <ref reply="set_comments"/>.</p>
    <member name="channel" type="channel"/>
    <member name="node" type="u32">As the server gave it.</member>
  </message>

  <message name="set_quiet" origin="client" id="0x4434">
    <p>Silences the audience, or lets it speak again. Everyone in the game gets <ref reply="set_quiet"/>.</p>
    <member name="channel" type="channel"/>
    <member name="quiet" type="bool"/>
  </message>

  <message name="set_quiet" origin="server" id="0x4434">
    <p>Whether only the players, the owner and those let in by name may speak.</p>
    <member name="channel" type="channel"/>
    <member name="quiet" type="bool"/>
  </message>

  <message name="game_error" origin="server" id="0x4415">
    <p>The comment was dropped, because the game is quiet.</p>
    <member name="channel" type="channel"/>
  </message>

  <h2>Teaching and review</h2>

  <message name="upd_tree" origin="client" id="0x4406">
    <p>Edits the tree, starting with the current node selected. Everyone in the game gets <ref reply="upd_tree"/>,
      with the sender's name put before each comment. During play nothing but comments is allowed.</p>
    <member name="channel" type="channel"/>
    <member name="tree" type="tree_record" repeat="rest"/>
    <example title="Go back to node 12 and mark two points" bytes="1500 0644 0300 7e0c000000 140303 13040441000000">
      {"channel": 3, "tree": [
        {"case": "select_node", "fields": {"node": 12}},
        {"case": "triangle", "fields": {"x": 3, "y": 3}},
        {"case": "label", "fields": {"x": 4, "y": 4, "text": "A"}}]}
    </example>
  </message>

  <message name="set_tree" origin="client" id="0x4405" guess="true">
    <p>Fills an empty demonstration board with a whole tree.</p>
    <member name="channel" type="channel"/>
    <member name="tree" type="tree_record" repeat="rest"/>
  </message>

  <message name="set_teacher" origin="client" id="0x441a">
    <p>Takes control of the board, or hands it on. Everyone in the game gets <ref reply="set_teacher"/>.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username">Who is to edit. Empty gives control up, and a teaching game goes on.</member>
  </message>

  <message name="set_teacher" origin="server" id="0x441a">
    <p>Who controls the board now.</p>
    <member name="channel" type="channel"/>
    <member name="name" type="username">Empty for nobody.</member>
  </message>

  <message name="teacher_left" origin="server" id="0x441e" guess="true">
    <p>The user who controlled the board has left it.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="owner_left" origin="server" id="0x441d">
    <p>The board's owner has gone, and it stays as it is until they are back.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="set_privacy" origin="client" id="0x4423" guess="true">
    <p>Closes a game to newcomers, or opens it again.</p>
    <member name="channel" type="channel"/>
    <member name="private" type="bool"/>
  </message>

  <message name="allow_user" origin="client" id="0x4422" guess="true">
    <p>Lets a user join a private game and speak in a quiet one. <code>kgsd</code> takes a private room's channel
      too. The answer is <ref reply="allow_user_ok"/>, <ref reply="allow_user_guest"/> or
      <ref reply="allow_user_unknown"/>.</p>
    <member name="channel" type="channel"/>
    <member name="othername" type="username">Who is let in.</member>
    <member name="name" type="username" default="">The sender.</member>
  </message>

  <message name="allow_user_ok" origin="server" id="0x4422">
    <p>The user has been let in.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="allow_user_guest" origin="server" id="0x4424">
    <p>Only a user with an account can be let in by name.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="allow_user_unknown" origin="server" id="0x4425">
    <p>Nobody has that name.</p>
    <member name="channel" type="channel"/>
  </message>

  <h2>Recorded games</h2>

  <message name="save_game" origin="client" id="0x442e">
    <p>Puts a board, as it stands, among the sender's past games.</p>
    <member name="channel" type="channel"/>
  </message>

  <message name="load_game" origin="client" id="0x430a" guess="true">
    <p>Opens a recorded game, to review it or to play on. No message names the new channel: the client learns it
      from an <ref reply="upd_observers"/> that holds its own name. It may fail with <ref reply="load_failed"/>,
      <ref reply="opponent_offline"/> or <ref reply="opponent_playing"/>.</p>
    <member name="channel" type="channel">The room to open it in.</member>
    <member name="timestamp" type="timestamp">From its <ref type="game_record"/>.</member>
    <member name="user" type="username" default="">Whose record it is in.</member>
    <member name="flags" type="load_flag" default="0"/>
  </message>

  <message name="load_failed" origin="server" id="0x041f">
    <p>The server has no usable record of that game.</p>
  </message>

  <message name="opponent_offline" origin="server" id="0x0417">
    <p>The game cannot go on while the other player is logged out.</p>
  </message>

  <message name="opponent_playing" origin="server" id="0x0418">
    <p>The game cannot go on while the other player is in another.</p>
  </message>
</protocol>

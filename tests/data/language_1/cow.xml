<protocol language="1" name="cow" title="The Cow game" revision="2012" byte-order="little" bit-order="high"
          transport="udp" port="3782">
  <p>A guessing game from the MOTH capture-the-flag contests of 2012. The server picks a secret of four digits,
    each from 1 to 6, and scores guesses at it. The right guess earns a token, and fewer guesses earn a better
    one.</p>

  <p>The client sends one datagram and the server answers it with one. There is no header: every request is 6
    bytes long, and a reply's length tells its kind. A request of any other length is ignored.</p>

  <h2>Loss, repeats and delay</h2>

  <p>Nothing in a reply says which request it answers, so a client has two duties.</p>
  <ul>
    <li><strong>Send again after silence.</strong> A guess that a game has seen before gets the same reply as
      before, the token included, and is not counted again. (The server of 2012 did count it again.) Silence
      is also how a server declines to start a game, when it is full or an address starts too many.</li>
    <li><strong>Send each new request from a new port.</strong> A late or doubled reply then goes to the old
      port, where it cannot pass for the answer to the next guess.</li>
  </ul>

  <h2>Values</h2>

  <type name="game_id" type="u32" min="1" display="hex">
    Names a game. It is random and never zero, and works only from the address that started the game, on any
    port.
  </type>

  <type name="digits" type="u16" display="hex">
    Four digits, a nybble each, the first digit highest: the guess 1255 is the number <code>0x1255</code> and
    travels as <code>55 12</code>.
  </type>

  <h2>Requests</h2>

  <message name="guess" origin="client">
    <p>A try at a game's secret. The answer is <ref reply="score"/> if it is wrong and <ref reply="win"/> if it
      is right. If the game is unknown, too old, out of guesses or already won, the answer is
      <ref reply="new_game"/>, and the guess counts in neither game.</p>
    <member name="game" type="game_id">From <ref message="new_game"/>.</member>
    <member name="digits" type="digits">
      No secret holds a 7, but a guess may: <code>7777</code> always scores four near. A guess that holds 0 or
      a nybble over 7 is counted, and scores nothing.
    </member>
    <example title="The guess 1255" bytes="78 56 34 12 55 12">{"game": 305419896, "digits": 4693}</example>
  </message>

  <message name="start" origin="client">
    <p>Six zero bytes ask for a game, and are answered by <ref reply="new_game"/>. Each copy that arrives starts
      a game of its own: play any one, and the others expire.</p>
    <member name="game" type="u32" constant="0">Zero, which names no game.</member>
    <padding size="2"/>
    <example bytes="00 00 00 00 00 00">{}</example>
  </message>

  <h2>Replies</h2>

  <message name="score" origin="server">
    <p>The <ref message="guess"/> was wrong. It is compared with the secret position by position, and the reply
      says how many positions did well, but not which. Read in hex, the byte is the two digits that
      <code>cowcli</code> prints.</p>
    <member name="exact" type="u4" max="4">Positions where the two digits are equal.</member>
    <member name="near" type="u4" max="4">
      Positions where the digits differ but share a bit, as 1 (<code>001</code>) and 5 (<code>101</code>) do.
    </member>
    <example title="1111 against the secret 1255" bytes="12">{"exact": 1, "near": 2}</example>
    <example title="2222 against the secret 1255" bytes="10">{"exact": 1, "near": 0}</example>
    <example title="4444 against the secret 1255" bytes="02">{"exact": 0, "near": 2}</example>
    <example title="1244 against the secret 1255" bytes="22">{"exact": 2, "near": 2}</example>
  </message>

  <message name="new_game" origin="server">
    <p>A game with a fresh secret has begun. It answers <ref message="start"/>, and also a
      <ref message="guess"/> whose game cannot be played any more.</p>
    <member name="game" type="game_id">To be sent with each guess.</member>
    <example bytes="78 56 34 12">{"game": 305419896}</example>
  </message>

  <message name="win" origin="server">
    <p>The <ref message="guess"/> was right, and the game is over.</p>
    <member name="token" type="text" min-size="5" secret="true">
      The server keeps a list: its first token is for a win in one guess, its second for a win in two, and so
      on. Past the end of the list, this is a line of encouragement. At 5 bytes or more, it is longer than any
      other reply.
    </member>
    <example bytes="6d 6f 6f 3a 78 79 6c 65 70 2d 72 61 64 61 72 2d 6e 61 6e 6f 78">
      {"token": "moo:xylep-radar-nanox"}
    </example>
  </message>
</protocol>

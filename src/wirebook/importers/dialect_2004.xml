<!-- What the 2004 dialect has built in. A document gets the frame, and the types it uses but does not declare. -->
<protocol name="kgs" language="1" byte-order="little" transport="tcp" port="2379">
  <frame>
    <member name="length" type="u16" size-of="length..body">Of the whole frame, this header included.</member>
    <member name="id" type="u16" selects="message" display="hex"/>
    <body/>
  </frame>

  <type name="STRING" type="text" encoding="utf-16le" terminator="0" at-end="omitted">
    UTF-16 text, ended by a zero unit unless nothing can follow it.
  </type>
  <type name="ZSTRING" type="text" encoding="utf-16le" terminator="0" at-end="optional">
    UTF-16 text, ended by a zero unit.
  </type>
  <type name="DATA" type="bytes">The rest of the message.</type>
  <type name="HEX" type="unknown">The rest of the message, not yet understood.</type>
  <type name="password" type="u64" secret="true">A password's hash, as good as the password itself.</type>
  <type name="username" type="text" encoding="ascii" size="10"/>
  <type name="flag" type="u8"/>
  <type name="tree_time" type="u32" multiplier="1000"/>
  <type name="tree_result" type="i32" multiplier="2"/>
  <type name="tree_score" type="i32" multiplier="1000"/>
  <type name="tree_komi" type="i16" multiplier="2"/>

  <struct name="rules">
    <member name="ruleset" type="u8"/> <member name="size" type="u8"/> <member name="handicap" type="u8"/>
    <member name="komi" type="tree_komi"/> <member name="timesys" type="u8"/> <member name="time" type="u32"/>
    <member name="interval" type="u32"/> <member name="count" type="u16"/>
  </struct>

  <union name="tree_record" tag="u8">
    One step in building a game tree. A <code>TREE</code> is such records to the end of the message.
    Colours are 0 for black, 1 for white and 2 for none. Points count from the top left, and 255, 255 is a pass.
    <case name="rules" tag="0"><member name="rules" type="rules"/></case>
    <case name="game_name" tag="1"><member name="text" type="ZSTRING"/></case>
    <case name="player_name" tag="2">
      <member name="colour" type="u8"/> <member name="name" type="ZSTRING"/>
    </case>
    <case name="player_rank" tag="3">
      <member name="colour" type="u8"/> <member name="rank" type="u32"/>
    </case>
    <case name="date" tag="4"><member name="text" type="ZSTRING"/></case>
    <case name="info_5" tag="5"><member name="text" type="ZSTRING"/></case>
    <case name="game_id" tag="6"><member name="text" type="ZSTRING"/></case>
    <case name="info_7" tag="7"><member name="text" type="ZSTRING"/></case>
    <case name="info_8" tag="8"><member name="text" type="ZSTRING"/></case>
    <case name="copyright" tag="9"><member name="text" type="ZSTRING"/></case>
    <case name="info_11" tag="11"><member name="text" type="ZSTRING"/></case>
    <case name="info_12" tag="12"><member name="text" type="ZSTRING"/></case>
    <case name="info_13" tag="13"><member name="text" type="ZSTRING"/></case>
    <case name="move" tag="14">
      <member name="colour" type="u8"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="circle" tag="15">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="set_stone" tag="17, 16">
      <member name="colour" type="u8"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="clock" tag="18">
      <member name="colour" type="u8"/> <member name="count" type="u32"/> <member name="time" type="tree_time"/>
    </case>
    <case name="label" tag="19">
      <member name="x" type="u8"/> <member name="y" type="u8"/> <member name="text" type="ZSTRING"/>
    </case>
    <case name="triangle" tag="20">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="square" tag="21">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="territory" tag="22">
      <member name="colour" type="u8"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="dead" tag="23">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="comment" tag="24"><member name="text" type="ZSTRING"/></case>
    <case name="result" tag="25"><member name="result" type="tree_result"/></case>
    <case name="unknown_26" tag="26"><member name="flag" type="u8"/></case>
    <case name="move_number" tag="28"><member name="text" type="ZSTRING"/></case>
    <case name="unknown_29" tag="29"><member name="text" type="ZSTRING"/></case>
    <case name="score" tag="34">
      <member name="colour" type="u8"/> <member name="score" type="tree_score"/>
    </case>
    <case name="set_current" tag="125"><member name="node" type="i32"/></case>
    <case name="select_node" tag="126"><member name="node" type="i32"/></case>
    <case name="add_node" tag="127">
      <member name="zero" type="u8"/> <member name="parent" type="i32"/>
    </case>
    <case name="remove_circle" tag="143">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="remove_label" tag="147">
      <member name="x" type="u8"/> <member name="y" type="u8"/> <member name="text" type="ZSTRING"/>
    </case>
    <case name="remove_triangle" tag="148">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="remove_square" tag="149">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="remove_territory" tag="150">
      <member name="colour" type="u8"/> <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
    <case name="remove_dead" tag="151">
      <member name="x" type="u8"/> <member name="y" type="u8"/>
    </case>
  </union>
</protocol>

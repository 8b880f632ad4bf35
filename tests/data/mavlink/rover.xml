<?xml version="1.0"?>
<mavlink>
  <include>core.xml</include>
  <enums>
    <enum name="ROVER_TASK"><entry value="300" name="ROVER_TASK_DRILL"/></enum>
  </enums>
  <messages>
    <message id="200" name="ROVER_STATE">
      <deprecated since="2024-05" replaced_by="ROVER_LOG"/>
      <description>How the rover is.</description>
      <field type="uint8_t" name="lamps" enum="ROVER_LAMP">Those that are lit.</field>
      <field type="int16_t" name="speed" units="cm/s" invalid="INT16_MAX">Over the ground.</field>
      <field type="uint16_t" name="task" enum="ROVER_TASK"/>
      <extensions/>
      <field type="uint8_t" name="wheels"/>
      <field type="uint16_t" name="all_lamps" enum="ROVER_LAMP"/>
    </message>
    <message id="50000" name="ROVER_LOG">
      <field type="char[10]" name="text"/>
      <field type="float[2]" name="place" units="m"/>
    </message>
  </messages>
</mavlink>

<?xml version="1.0"?>
<mavlink>
  <version>3</version>
  <enums>
    <enum name="ROVER_TASK">
      <description>What a rover can be told to do.</description>
      <entry value="1" name="ROVER_TASK_DIG">
        <description>Dig a hole.</description>
        <param index="1" label="Depth" units="m" minValue="0">How far down</param>
        <param index="2">Empty</param>
        <param index="3" label="Lamps" enum="ROVER_LAMP"/>
      </entry>
      <entry name="ROVER_TASK_REST"/>
    </enum>
    <enum name="ROVER_LAMP" bitmask="true">
      <entry value="0" name="ROVER_LAMP_NONE"/>
      <entry value="0x01" name="ROVER_LAMP_FRONT"/>
      <entry value="2**1" name="ROVER_LAMP_REAR"/>
      <entry value="256" name="ROVER_LAMP_MAST"/>
    </enum>
  </enums>
  <messages>
    <message id="0" name="HEARTBEAT">
      <description>Still here.</description>
      <field type="uint8_t" name="type"/>
      <field type="uint8_t" name="autopilot"/>
      <field type="uint8_t" name="base_mode"/>
      <field type="uint32_t" name="custom_mode"/>
      <field type="uint8_t" name="system_status"/>
      <field type="uint8_t_mavlink_version" name="mavlink_version"/>
    </message>
  </messages>
</mavlink>

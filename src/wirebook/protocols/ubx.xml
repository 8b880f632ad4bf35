<protocol language="1" name="ubx" title="u-blox UBX" byte-order="little" transport="serial">
  <p>UBX is the binary protocol of u-blox satellite receivers. The receiver is the server: it sends its solutions
    by itself, usually between NMEA sentences, which a reader skips as noise. The host, the client, configures it
    and polls it. Members have the names that they have in the interface descriptions which
    <a href="https://www.u-blox.com/">u-blox</a> publishes, and the layouts are those of generations 8 to 10.</p>

  <frame>
    <member name="sync" type="u16" byte-order="big" constant="0xb562" display="hex"/>
    <member name="id" type="message_id" selects="message"/>
    <member name="length" type="u16" size-of="body"/>
    <body/>
    <member name="checksum" type="u16" checksum-of="id..body" algorithm="fletcher-8"/>
  </frame>

  <enum name="message_id" type="u16" byte-order="big" display="hex">
    <p>The class, and then the id within it.</p>
    <value name="nav_posecef" is="0x0101"/>
    <value name="nav_posllh" is="0x0102"/>
    <value name="nav_status" is="0x0103"/>
    <value name="nav_dop" is="0x0104"/>
    <value name="nav_sol" is="0x0106"/>
    <value name="nav_pvt" is="0x0107"/>
    <value name="nav_velecef" is="0x0111"/>
    <value name="nav_velned" is="0x0112"/>
    <value name="nav_timegps" is="0x0120"/>
    <value name="nav_timeutc" is="0x0121"/>
    <value name="nav_clock" is="0x0122"/>
    <value name="nav_timeglo" is="0x0123"/>
    <value name="nav_timebds" is="0x0124"/>
    <value name="nav_timegal" is="0x0125"/>
    <value name="nav_svinfo" is="0x0130"/>
    <value name="nav_orb" is="0x0134"/>
    <value name="nav_sat" is="0x0135"/>
    <value name="nav_eoe" is="0x0161"/>
    <value name="ack_nak" is="0x0500"/>
    <value name="ack_ack" is="0x0501"/>
    <value name="cfg_prt" is="0x0600"/>
    <value name="cfg_msg" is="0x0601"/>
    <value name="cfg_rst" is="0x0604"/>
    <value name="cfg_rate" is="0x0608"/>
    <value name="cfg_cfg" is="0x0609"/>
    <value name="cfg_nav5" is="0x0624"/>
    <value name="cfg_gnss" is="0x063e"/>
    <value name="cfg_valset" is="0x068a"/>
    <value name="cfg_valget" is="0x068b"/>
    <value name="cfg_valdel" is="0x068c"/>
    <value name="mon_ver" is="0x0a04"/>
  </enum>

  <type name="time_of_week" type="u32" unit="ms">GPS time since Sunday began. All messages of one epoch, which is
    one solution, have the same.</type>
  <type name="angle" type="i32" scale="1e-7" unit="deg"/>
  <type name="heading" type="i32" scale="1e-5" unit="deg">Clockwise from north.</type>
  <type name="dilution" type="u16" scale="0.01">How much the satellites' geometry magnifies errors.</type>

  <enum name="fix" type="u8">
    <value name="none" is="0"/>
    <value name="dead_reckoning" is="1"/>
    <value name="two_d" is="2"/>
    <value name="three_d" is="3"/>
    <value name="combined" is="4">Satellites and dead reckoning.</value>
    <value name="time_only" is="5"/>
  </enum>

  <enum name="carrier_solution" type="u2">
    <p>How far RTK has resolved the carrier's phase.</p>
    <value name="none" is="0"/>
    <value name="floating" is="1"/>
    <value name="fixed" is="2"/>
  </enum>

  <enum name="gnss" type="u8">
    <value name="gps" is="0"/>
    <value name="sbas" is="1"/>
    <value name="galileo" is="2"/>
    <value name="beidou" is="3"/>
    <value name="imes" is="4"/>
    <value name="qzss" is="5"/>
    <value name="glonass" is="6"/>
    <value name="navic" is="7"/>
  </enum>

  <h2>Position and velocity</h2>

  <message name="nav_poll" origin="client" id="0x0100" mask="0xff00">
    <p>Asks once for the navigation message with this id.</p>
    <example bytes="b562 0107 0000 0819">{"id": "nav_pvt"}</example>
  </message>

  <message name="nav_pvt" origin="server" id="nav_pvt">
    <p>The whole solution: position, velocity and time. Most hosts need nothing else.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="year" type="u16">The date and time are UTC.</member>
    <member name="month" type="u8"/>
    <member name="day" type="u8"/>
    <member name="hour" type="u8"/>
    <member name="min" type="u8"/>
    <member name="sec" type="u8">60 in a leap second.</member>
    <member name="validDate" type="bool1"/>
    <member name="validTime" type="bool1"/>
    <member name="fullyResolved" type="bool1">The time is not off by whole seconds.</member>
    <member name="validMag" type="bool1"/>
    <member name="reserved2" type="u4" default="0"/>
    <member name="tAcc" type="u32" unit="ns">Each member that ends in Acc is an estimate of the error.</member>
    <member name="nano" type="i32" unit="ns">To be added to the time.</member>
    <member name="fixType" type="fix"/>
    <member name="gnssFixOk" type="bool1">The fix is within the configured limits. Use no position without
      it.</member>
    <member name="diffSoln" type="bool1">Differential corrections were applied.</member>
    <member name="psmState" type="u3">The state of power saving; 0 if that is off.</member>
    <member name="headVehValid" type="bool1"/>
    <member name="carrSoln" type="carrier_solution"/>
    <member name="reserved3" type="u5" default="0"/>
    <member name="confirmedAvai" type="bool1">The next two members have a meaning.</member>
    <member name="confirmedDate" type="bool1"/>
    <member name="confirmedTime" type="bool1"/>
    <member name="numSV" type="u8">Satellites used.</member>
    <member name="lon" type="angle"/>
    <member name="lat" type="angle"/>
    <member name="height" type="i32" unit="mm">Above the ellipsoid.</member>
    <member name="hMSL" type="i32" unit="mm">Above mean sea level.</member>
    <member name="hAcc" type="u32" unit="mm"/>
    <member name="vAcc" type="u32" unit="mm"/>
    <member name="velN" type="i32" unit="mm/s">North, and then east and down.</member>
    <member name="velE" type="i32" unit="mm/s"/>
    <member name="velD" type="i32" unit="mm/s"/>
    <member name="gSpeed" type="i32" unit="mm/s">Over the ground.</member>
    <member name="headMot" type="heading">Of the motion.</member>
    <member name="sAcc" type="u32" unit="mm/s"/>
    <member name="headAcc" type="u32" scale="1e-5" unit="deg"/>
    <member name="pDOP" type="dilution"/>
    <member name="invalidLlh" type="bool1">The position and heights are not to be used.</member>
    <member name="lastCorrectionAge" type="u4">0 if not known, and then in steps from under 1 s to over 120
      s.</member>
    <member name="reserved1" type="u8" default="0"/>
    <member name="authTime" type="bool1"/>
    <member name="nmaFixStatus" type="bool1"/>
    <padding bits="1"/>
    <member name="reserved0" type="u32" default="0"/>
    <member name="headVeh" type="heading" guard="remaining">Of the vehicle. Generation 7 ends before
      it.</member>
    <member name="magDec" type="i16" scale="0.01" unit="deg" guard="remaining">The magnetic
      declination.</member>
    <member name="magAcc" type="u16" scale="0.01" unit="deg" guard="remaining"/>
    <example bytes="b562 0107 5c00 98ca3a1c e4070a17 0b211107 11000000 00000000 0301000f 40ff1005 20c7291c
      105b0800 20a10700 b0040000 34080000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      96000000 00000000 00000000 00000000 d1f4">
      {"iTOW": 473615000, "year": 2020, "month": 10, "day": 23, "hour": 11, "min": 33, "sec": 17,
       "validDate": true, "validTime": true, "fullyResolved": true, "validMag": false, "reserved2": 0,
       "tAcc": 17, "nano": 0, "fixType": "three_d", "gnssFixOk": true, "diffSoln": false, "psmState": 0,
       "headVehValid": false, "carrSoln": "none", "reserved3": 0, "confirmedAvai": false,
       "confirmedDate": false, "confirmedTime": false, "numSV": 15, "lon": 8.5, "lat": 47.25, "height": 547600,
       "hMSL": 500000, "hAcc": 1200, "vAcc": 2100, "velN": 0, "velE": 0, "velD": 0, "gSpeed": 0, "headMot": 0.0,
       "sAcc": 0, "headAcc": 0.0, "pDOP": 1.5, "invalidLlh": false, "lastCorrectionAge": 0, "reserved1": 0,
       "authTime": false, "nmaFixStatus": false, "reserved0": 0, "headVeh": 0.0, "magDec": 0.0, "magAcc": 0.0}
    </example>
  </message>

  <message name="nav_posllh" origin="server" id="nav_posllh">
    <p>The position on the ellipsoid.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="lon" type="angle"/>
    <member name="lat" type="angle"/>
    <member name="height" type="i32" unit="mm">Above the ellipsoid.</member>
    <member name="hMSL" type="i32" unit="mm">Above mean sea level.</member>
    <member name="hAcc" type="u32" unit="mm"/>
    <member name="vAcc" type="u32" unit="mm"/>
    <example bytes="b562 0102 1c00 98ca3a1c 40ff1005 20c7291c 105b0800 20a10700 b0040000 34080000 82e3">
      {"iTOW": 473615000, "lon": 8.5, "lat": 47.25, "height": 547600, "hMSL": 500000, "hAcc": 1200,
       "vAcc": 2100}
    </example>
  </message>

  <message name="nav_posecef" origin="server" id="nav_posecef">
    <p>The position from the Earth's centre, on axes that turn with it.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="ecefX" type="i32" unit="cm"/>
    <member name="ecefY" type="i32" unit="cm"/>
    <member name="ecefZ" type="i32" unit="cm"/>
    <member name="pAcc" type="u32" unit="cm"/>
    <example bytes="b562 0101 1400 98ca3a1c b0928f19 20f1d103 24f7c81b f0000000 8b52">
      {"iTOW": 473615000, "ecefX": 428839600, "ecefY": 64090400, "ecefZ": 466155300, "pAcc": 240}
    </example>
  </message>

  <message name="nav_velned" origin="server" id="nav_velned">
    <p>The velocity to the north, to the east and down.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="velN" type="i32" unit="cm/s"/>
    <member name="velE" type="i32" unit="cm/s"/>
    <member name="velD" type="i32" unit="cm/s"/>
    <member name="speed" type="u32" unit="cm/s"/>
    <member name="gSpeed" type="u32" unit="cm/s">Over the ground.</member>
    <member name="heading" type="heading"/>
    <member name="sAcc" type="u32" unit="cm/s"/>
    <member name="cAcc" type="u32" scale="1e-5" unit="deg"/>
    <example bytes="b562 0112 2400 98ca3a1c 2c010000 90010000 00000000 f4010000 f4010000 f40f5100 14000000
      8fd00300 6109">
      {"iTOW": 473615000, "velN": 300, "velE": 400, "velD": 0, "speed": 500, "gSpeed": 500, "heading": 53.125,
       "sAcc": 20, "cAcc": 2.49999}
    </example>
  </message>

  <message name="nav_velecef" origin="server" id="nav_velecef">
    <p>The velocity on the axes of <ref message="nav_posecef"/>.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="ecefVX" type="i32" unit="cm/s"/>
    <member name="ecefVY" type="i32" unit="cm/s"/>
    <member name="ecefVZ" type="i32" unit="cm/s"/>
    <member name="sAcc" type="u32" unit="cm/s"/>
    <example bytes="b562 0111 1400 98ca3a1c ebfeffff 6b010000 cc000000 14000000 115b">
      {"iTOW": 473615000, "ecefVX": -277, "ecefVY": 363, "ecefVZ": 204, "sAcc": 20}
    </example>
  </message>

  <message name="nav_sol" origin="server" id="nav_sol">
    <p>An older summary of the solution. From generation 9 there is only <ref message="nav_pvt"/>.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="fTOW" type="i32" unit="ns">To be added to iTOW.</member>
    <member name="week" type="i16"/>
    <member name="gpsFix" type="fix"/>
    <member name="gpsFixOk" type="bool1"/>
    <member name="diffSoln" type="bool1"/>
    <member name="wknSet" type="bool1"/>
    <member name="towSet" type="bool1"/>
    <member name="reserved0" type="u4" default="0"/>
    <member name="ecefX" type="i32" unit="cm"/>
    <member name="ecefY" type="i32" unit="cm"/>
    <member name="ecefZ" type="i32" unit="cm"/>
    <member name="pAcc" type="u32" unit="cm"/>
    <member name="ecefVX" type="i32" unit="cm/s"/>
    <member name="ecefVY" type="i32" unit="cm/s"/>
    <member name="ecefVZ" type="i32" unit="cm/s"/>
    <member name="sAcc" type="u32" unit="cm/s"/>
    <member name="pDOP" type="dilution"/>
    <member name="reserved1" type="u8" default="0"/>
    <member name="numSV" type="u8"/>
    <member name="reserved2" type="u32" default="0"/>
    <example bytes="b562 0106 3400 98ca3a1c 00000000 5008030d b0928f19 20f1d103 24f7c81b f0000000 00000000
      00000000 00000000 00000000 9600000f 00000000 bd43">
      {"iTOW": 473615000, "fTOW": 0, "week": 2128, "gpsFix": "three_d", "gpsFixOk": true, "diffSoln": false,
       "wknSet": true, "towSet": true, "reserved0": 0, "ecefX": 428839600, "ecefY": 64090400,
       "ecefZ": 466155300, "pAcc": 240, "ecefVX": 0, "ecefVY": 0, "ecefVZ": 0, "sAcc": 0, "pDOP": 1.5,
       "reserved1": 0, "numSV": 15, "reserved2": 0}
    </example>
  </message>

  <message name="nav_status" origin="server" id="nav_status">
    <p>Whether there is a fix, and how it came about.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="gpsFix" type="fix"/>
    <member name="gpsFixOk" type="bool1"/>
    <member name="diffSoln" type="bool1"/>
    <member name="wknSet" type="bool1">The week is known.</member>
    <member name="towSet" type="bool1">The time of week is known.</member>
    <member name="reserved3" type="u4" default="0"/>
    <member name="diffCorr" type="bool1">Differential corrections are coming in.</member>
    <member name="carrSolnValid" type="bool1"/>
    <padding bits="4"/>
    <member name="mapMatching" type="u2"/>
    <member name="psmState" type="u2"/>
    <padding bits="1"/>
    <member name="spoofDetState" type="u2">0 not known, 1 no sign of spoofing, 2 one sign, 3 several.</member>
    <padding bits="1"/>
    <member name="carrSoln" type="carrier_solution"/>
    <member name="ttff" type="u32" unit="ms">The time that the first fix took.</member>
    <member name="msss" type="u32" unit="ms">Since the receiver started.</member>
    <example bytes="b562 0103 1000 98ca3a1c 030d0000 90650000 905f0100 c1b0">
      {"iTOW": 473615000, "gpsFix": "three_d", "gpsFixOk": true, "diffSoln": false, "wknSet": true,
       "towSet": true, "reserved3": 0, "diffCorr": false, "carrSolnValid": false, "mapMatching": 0,
       "psmState": 0, "spoofDetState": 0, "carrSoln": "none", "ttff": 26000, "msss": 90000}
    </example>
  </message>

  <message name="nav_dop" origin="server" id="nav_dop">
    <p>The dilutions of precision: geometric, of position, of time, vertical, horizontal, north and east.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="gDOP" type="dilution"/>
    <member name="pDOP" type="dilution"/>
    <member name="tDOP" type="dilution"/>
    <member name="vDOP" type="dilution"/>
    <member name="hDOP" type="dilution"/>
    <member name="nDOP" type="dilution"/>
    <member name="eDOP" type="dilution"/>
    <example bytes="b562 0104 1200 98ca3a1c af009600 4b007d00 4b003200 3200 8b8e">
      {"iTOW": 473615000, "gDOP": 1.75, "pDOP": 1.5, "tDOP": 0.75, "vDOP": 1.25, "hDOP": 0.75, "nDOP": 0.5,
       "eDOP": 0.5}
    </example>
  </message>

  <message name="nav_eoe" origin="server" id="nav_eoe">
    <p>All navigation messages of this epoch have been sent.</p>
    <member name="iTOW" type="time_of_week"/>
    <example bytes="b562 0161 0400 98ca3a1c 1e15">{"iTOW": 473615000}</example>
  </message>

  <h2>Time</h2>

  <message name="nav_timeutc" origin="server" id="nav_timeutc">
    <p>The time in UTC.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="tAcc" type="u32" unit="ns"/>
    <member name="nano" type="i32" unit="ns">To be added to the time.</member>
    <member name="year" type="u16"/>
    <member name="month" type="u8"/>
    <member name="day" type="u8"/>
    <member name="hour" type="u8"/>
    <member name="min" type="u8"/>
    <member name="sec" type="u8"/>
    <member name="validTOW" type="bool1"/>
    <member name="validWKN" type="bool1"/>
    <member name="validUTC" type="bool1">The leap seconds are known.</member>
    <member name="authStatus" type="bool1"/>
    <member name="utcStandard" type="u4">Whose UTC it is: 3 is the US Naval Observatory's.</member>
    <example bytes="b562 0121 1400 98ca3a1c 11000000 00000000 e4070a17 0b211137 7f8d">
      {"iTOW": 473615000, "tAcc": 17, "nano": 0, "year": 2020, "month": 10, "day": 23, "hour": 11, "min": 33,
       "sec": 17, "validTOW": true, "validWKN": true, "validUTC": true, "authStatus": false, "utcStandard": 3}
    </example>
  </message>

  <message name="nav_timegps" origin="server" id="nav_timegps">
    <p>The time of GPS.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="fTOW" type="i32" unit="ns">To be added to iTOW.</member>
    <member name="week" type="i16"/>
    <member name="leapS" type="i8" unit="s">How far this time is ahead of UTC.</member>
    <member name="towValid" type="bool1"/>
    <member name="weekValid" type="bool1"/>
    <member name="leapSValid" type="bool1"/>
    <padding bits="5"/>
    <member name="tAcc" type="u32" unit="ns"/>
    <example bytes="b562 0120 1000 98ca3a1c 38ce0000 50081207 11000000 7187">
      {"iTOW": 473615000, "fTOW": 52792, "week": 2128, "leapS": 18, "towValid": true, "weekValid": true,
       "leapSValid": true, "tAcc": 17}
    </example>
  </message>

  <message name="nav_timeglo" origin="server" id="nav_timeglo">
    <p>The time of GLONASS.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="TOD" type="u32" unit="s">The time of day.</member>
    <member name="fTOD" type="i32" unit="ns"/>
    <member name="Nt" type="u16">The day within four years, from 1.</member>
    <member name="N4" type="u8">Which four years: 1 starts in 1996.</member>
    <member name="todValid" type="bool1"/>
    <member name="dateValid" type="bool1"/>
    <padding bits="6"/>
    <member name="tAcc" type="u32" unit="ns"/>
    <example bytes="b562 0123 1400 98ca3a1c adcc0000 00000000 29010703 14000000 b15f">
      {"iTOW": 473615000, "TOD": 52397, "fTOD": 0, "Nt": 297, "N4": 7, "todValid": true, "dateValid": true,
       "tAcc": 20}
    </example>
  </message>

  <message name="nav_timebds" origin="server" id="nav_timebds">
    <p>The time of BeiDou.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="SOW" type="u32" unit="s">The time of week.</member>
    <member name="fSOW" type="i32" unit="ns"/>
    <member name="week" type="i16"/>
    <member name="leapS" type="i8" unit="s">How far this time is ahead of UTC.</member>
    <member name="sowValid" type="bool1"/>
    <member name="weekValid" type="bool1"/>
    <member name="leapSValid" type="bool1"/>
    <padding bits="5"/>
    <member name="tAcc" type="u32" unit="ns"/>
    <example bytes="b562 0124 1400 98ca3a1c 013a0700 00000000 04030407 14000000 5972">
      {"iTOW": 473615000, "SOW": 473601, "fSOW": 0, "week": 772, "leapS": 4, "sowValid": true,
       "weekValid": true, "leapSValid": true, "tAcc": 20}
    </example>
  </message>

  <message name="nav_timegal" origin="server" id="nav_timegal">
    <p>The time of Galileo.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="galTow" type="u32" unit="s">The time of week.</member>
    <member name="fGalTow" type="i32" unit="ns"/>
    <member name="galWno" type="i16">The week.</member>
    <member name="leapS" type="i8" unit="s">How far this time is ahead of UTC.</member>
    <member name="galTowValid" type="bool1"/>
    <member name="galWnoValid" type="bool1"/>
    <member name="leapSValid" type="bool1"/>
    <padding bits="5"/>
    <member name="tAcc" type="u32" unit="ns"/>
    <example bytes="b562 0125 1400 98ca3a1c 0f3a0700 00000000 50041207 14000000 c324">
      {"iTOW": 473615000, "galTow": 473615, "fGalTow": 0, "galWno": 1104, "leapS": 18, "galTowValid": true,
       "galWnoValid": true, "leapSValid": true, "tAcc": 20}
    </example>
  </message>

  <message name="nav_clock" origin="server" id="nav_clock">
    <p>How wrong the receiver's own clock is.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="clkB" type="i32" unit="ns">Its bias.</member>
    <member name="clkD" type="i32" unit="ns/s">Its drift.</member>
    <member name="tAcc" type="u32" unit="ns"/>
    <member name="fAcc" type="u32" unit="ps/s"/>
    <example bytes="b562 0122 1400 98ca3a1c d0dd0600 88ffffff 11000000 2c010000 6570">
      {"iTOW": 473615000, "clkB": 450000, "clkD": -120, "tAcc": 17, "fAcc": 300}
    </example>
  </message>

  <h2>Satellites</h2>

  <struct name="satellite">
    <member name="gnssId" type="gnss"/>
    <member name="svId" type="u8"/>
    <member name="cno" type="u8" unit="dBHz">The strength of its signal.</member>
    <member name="elev" type="i8" unit="deg">Not known if it is beyond ±90.</member>
    <member name="azim" type="i16" unit="deg"/>
    <member name="prRes" type="i16" scale="0.1" unit="m">What the solution leaves unexplained of its
      range.</member>
    <member name="qualityInd" type="u3">From 0, no signal, to 5 and more, code and carrier locked.</member>
    <member name="svUsed" type="bool1"/>
    <member name="health" type="u2">0 not known, 1 healthy, 2 not.</member>
    <member name="diffCorr" type="bool1"/>
    <member name="smoothed" type="bool1"/>
    <member name="orbitSource" type="u3">0 none, 1 ephemeris, 2 almanac; the others are predictions.</member>
    <member name="ephAvail" type="bool1"/>
    <member name="almAvail" type="bool1"/>
    <member name="anoAvail" type="bool1"/>
    <member name="aopAvail" type="bool1"/>
    <padding bits="1"/>
    <member name="sbasCorrUsed" type="bool1"/>
    <member name="rtcmCorrUsed" type="bool1"/>
    <member name="slasCorrUsed" type="bool1"/>
    <member name="spartnCorrUsed" type="bool1"/>
    <member name="prCorrUsed" type="bool1"/>
    <member name="crCorrUsed" type="bool1"/>
    <member name="doCorrUsed" type="bool1"/>
    <member name="clasCorrUsed" type="bool1"/>
    <member name="lppCorrUsed" type="bool1"/>
    <member name="hasCorrUsed" type="bool1"/>
    <padding bits="6"/>
  </struct>

  <message name="nav_sat" origin="server" id="nav_sat">
    <p>The satellites that are tracked, or should be in view.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="version" type="u8" default="1"/>
    <member name="numSvs" type="u8" count-of="satellites"/>
    <member name="reserved0" type="u16" default="0"/>
    <member name="satellites" type="satellite"/>
    <example bytes="b562 0135 1400 98ca3a1c 01010000 020b2a3c 8700f1ff 1f090000 1641">
      {"iTOW": 473615000, "version": 1, "reserved0": 0, "satellites": [{"gnssId": "galileo", "svId": 11,
       "cno": 42, "elev": 60, "azim": 135, "prRes": -1.5, "qualityInd": 7, "svUsed": true, "health": 1,
       "diffCorr": false, "smoothed": false, "orbitSource": 1, "ephAvail": true, "almAvail": false,
       "anoAvail": false, "aopAvail": false, "sbasCorrUsed": false, "rtcmCorrUsed": false,
       "slasCorrUsed": false, "spartnCorrUsed": false, "prCorrUsed": false, "crCorrUsed": false,
       "doCorrUsed": false, "clasCorrUsed": false, "lppCorrUsed": false, "hasCorrUsed": false}]}
    </example>
  </message>

  <struct name="channel">
    <member name="chn" type="u8">255 if the satellite has none.</member>
    <member name="svid" type="u8">One numbering for all systems.</member>
    <member name="svUsed" type="bool1"/>
    <member name="diffCorr" type="bool1"/>
    <member name="orbitAvail" type="bool1"/>
    <member name="orbitEph" type="bool1"/>
    <member name="unhealthy" type="bool1"/>
    <member name="orbitAlm" type="bool1"/>
    <member name="orbitAop" type="bool1"/>
    <member name="smoothed" type="bool1"/>
    <member name="qualityInd" type="u4"/>
    <padding bits="4"/>
    <member name="cno" type="u8" unit="dBHz"/>
    <member name="elev" type="i8" unit="deg"/>
    <member name="azim" type="i16" unit="deg"/>
    <member name="prRes" type="i32" unit="cm"/>
  </struct>

  <message name="nav_svinfo" origin="server" id="nav_svinfo">
    <p>The older form of <ref message="nav_sat"/>.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="numCh" type="u8" count-of="channels"/>
    <member name="chipGen" type="u3"/>
    <padding bits="5"/>
    <member name="reserved1" type="u16" default="0"/>
    <member name="channels" type="channel"/>
    <example bytes="b562 0130 1400 98ca3a1c 01040000 030c0d07 2a3c8700 6affffff 7963">
      {"iTOW": 473615000, "chipGen": 4, "reserved1": 0, "channels": [{"chn": 3, "svid": 12, "svUsed": true,
       "diffCorr": false, "orbitAvail": true, "orbitEph": true, "unhealthy": false, "orbitAlm": false,
       "orbitAop": false, "smoothed": false, "qualityInd": 7, "cno": 42, "elev": 60, "azim": 135,
       "prRes": -150}]}
    </example>
  </message>

  <struct name="orbit">
    <member name="gnssId" type="gnss"/>
    <member name="svId" type="u8"/>
    <member name="health" type="u2">0 not known, 1 healthy, 2 not.</member>
    <member name="visibility" type="u2">0 not known, 1 below the horizon, 2 above it, 3 above the elevation
      mask.</member>
    <member name="reserved" type="u4" default="0"/>
    <member name="ephUsability" type="u5">How long the ephemeris stays good, in quarters of an hour; 31 if not
      known.</member>
    <member name="ephSource" type="u3"/>
    <member name="almUsability" type="u5">The same for the almanac, in days.</member>
    <member name="almSource" type="u3"/>
    <member name="anoAopUsability" type="u5">The same for a predicted orbit.</member>
    <member name="type" type="u3"/>
  </struct>

  <message name="nav_orb" origin="server" id="nav_orb">
    <p>What the receiver knows of each satellite's orbit.</p>
    <member name="iTOW" type="time_of_week"/>
    <member name="version" type="u8" default="1"/>
    <member name="numSv" type="u8" count-of="orbits"/>
    <member name="reserved0" type="u16" default="0"/>
    <member name="orbits" type="orbit"/>
    <example bytes="b562 0134 0e00 98ca3a1c 01010000 000c0d29 0000 3fe2">
      {"iTOW": 473615000, "version": 1, "reserved0": 0, "orbits": [{"gnssId": "gps", "svId": 12, "health": 1,
       "visibility": 3, "reserved": 0, "ephUsability": 9, "ephSource": 1, "almUsability": 0, "almSource": 0,
       "anoAopUsability": 0, "type": 0}]}
    </example>
  </message>

  <h2>Configuration</h2>

  <p>The receiver answers each of these with <ref message="ack_ack"/> or <ref message="ack_nak"/>, and a poll also
    with the present settings. From generation 9, <ref message="cfg_valset"/> and its kin replace most others.</p>

  <message name="ack_ack" origin="server" id="ack_ack">
    <p>The receiver has done what this message asked.</p>
    <member name="message" type="message_id"/>
    <example bytes="b562 0501 0200 0608 163f">{"message": "cfg_rate"}</example>
  </message>

  <message name="ack_nak" origin="server" id="ack_nak">
    <p>The receiver has refused this message.</p>
    <member name="message" type="message_id"/>
    <example bytes="b562 0500 0200 068a 97bc">{"message": "cfg_valset"}</example>
  </message>

  <enum name="port" type="u8">
    <value name="i2c" is="0"/>
    <value name="uart1" is="1"/>
    <value name="uart2" is="2"/>
    <value name="usb" is="3"/>
    <value name="spi" is="4"/>
  </enum>

  <set name="protocols" type="u16">
    <value name="ubx" is="0x01"/>
    <value name="nmea" is="0x02"/>
    <value name="rtcm2" is="0x04"/>
    <value name="rtcm3" is="0x20"/>
  </set>

  <message name="cfg_prt_poll" origin="client" id="cfg_prt">
    <p>Asks for <ref reply="cfg_prt"/>.</p>
    <member name="portID" type="port" guard="remaining">Without it, the port that the poll came by.</member>
    <example bytes="b562 0600 0100 01 0822">{"portID": "uart1"}</example>
  </message>

  <message name="cfg_prt" origin="both" id="cfg_prt">
    <p>A port's settings. A new speed may apply even before the acknowledgement.</p>
    <member name="portID" type="port"/>
    <member name="reserved0" type="u8" default="0"/>
    <member name="txReady" type="u16" display="hex" default="0">Sets up a pin that shows when data is
      waiting.</member>
    <member name="mode" type="u32" display="hex" default="0x08c0">For a UART, 0x08c0 is 8 bits, no parity and 1
      stop bit.</member>
    <member name="baudRate" type="u32" unit="bit/s"/>
    <member name="inProtoMask" type="protocols"/>
    <member name="outProtoMask" type="protocols"/>
    <member name="flags" type="u16" display="hex" default="0"/>
    <member name="reserved1" type="u16" default="0"/>
    <example bytes="b562 0600 1400 01000000 c0080000 00c20100 03000100 00000000 aa52">
      {"portID": "uart1", "reserved0": 0, "txReady": 0, "mode": 2240, "baudRate": 115200, "inProtoMask": ["ubx",
       "nmea"], "outProtoMask": ["ubx"], "flags": 0, "reserved1": 0}
    </example>
  </message>

  <message name="cfg_msg_poll" origin="client" id="cfg_msg">
    <p>Asks for <ref reply="cfg_msg"/>.</p>
    <member name="message" type="message_id"/>
    <example bytes="b562 0601 0200 0107 113a">{"message": "nav_pvt"}</example>
  </message>

  <message name="cfg_msg" origin="both" id="cfg_msg">
    <p>How often a message is sent by itself.</p>
    <member name="message" type="message_id"/>
    <member name="rates" type="u8" repeat="rest" min-count="1" max-count="6">Once in this many epochs, or never
      if 0. There is one rate for the port in use, or one for each of six ports.</member>
    <example bytes="b562 0601 0800 01070001 00000000 18e1">
      {"message": "nav_pvt", "rates": [0, 1, 0, 0, 0, 0]}
    </example>
  </message>

  <message name="cfg_rate_poll" origin="client" id="cfg_rate">
    <p>Asks for <ref reply="cfg_rate"/>.</p>
    <example bytes="b562 0608 0000 0e30"/>
  </message>

  <message name="cfg_rate" origin="both" id="cfg_rate">
    <p>How often the receiver measures.</p>
    <member name="measRate" type="u16" unit="ms"/>
    <member name="navRate" type="u16" default="1">Measurements for each solution.</member>
    <member name="timeRef" type="u16" default="1">The time that they are aligned to: 0 UTC, 1 GPS, 2 GLONASS, 3
      BeiDou, 4 Galileo.</member>
    <example bytes="b562 0608 0600 c8000100 0100 de6a">{"measRate": 200, "navRate": 1, "timeRef": 1}</example>
  </message>

  <enum name="platform" type="u8">
    <value name="portable" is="0"/>
    <value name="stationary" is="2"/>
    <value name="pedestrian" is="3"/>
    <value name="automotive" is="4"/>
    <value name="sea" is="5"/>
    <value name="airborne_1g" is="6"/>
    <value name="airborne_2g" is="7"/>
    <value name="airborne_4g" is="8"/>
    <value name="wrist" is="9"/>
    <value name="bike" is="10"/>
  </enum>

  <set name="nav5_settings" type="u16">
    <value name="dyn" is="0x0001"/>
    <value name="minEl" is="0x0002"/>
    <value name="posFixMode" is="0x0004"/>
    <value name="drLim" is="0x0008"/>
    <value name="posMask" is="0x0010"/>
    <value name="timeMask" is="0x0020"/>
    <value name="staticHoldMask" is="0x0040"/>
    <value name="dgpsMask" is="0x0080"/>
    <value name="cnoThreshold" is="0x0100"/>
    <value name="utc" is="0x0400"/>
  </set>

  <message name="cfg_nav5_poll" origin="client" id="cfg_nav5">
    <p>Asks for <ref reply="cfg_nav5"/>.</p>
    <example bytes="b562 0624 0000 2a84"/>
  </message>

  <message name="cfg_nav5" origin="both" id="cfg_nav5">
    <p>What the receiver assumes of its motion, and what it asks of a fix.</p>
    <member name="mask" type="nav5_settings">The settings to apply. The others are ignored.</member>
    <member name="dynModel" type="platform" default="portable"/>
    <member name="fixMode" type="u8" default="3">1 for only 2D, 2 for only 3D, 3 for either.</member>
    <member name="fixedAlt" type="i32" scale="0.01" unit="m" default="0">The height to assume in 2D.</member>
    <member name="fixedAltVar" type="u32" scale="0.0001" unit="m²" default="1"/>
    <member name="minElev" type="i8" unit="deg" default="5">Lower satellites are not used.</member>
    <member name="drLimit" type="u8" default="0"/>
    <member name="pDop" type="u16" scale="0.1" default="25">This and the next three are the worst that a fix may
      have.</member>
    <member name="tDop" type="u16" scale="0.1" default="25"/>
    <member name="pAcc" type="u16" unit="m" default="100"/>
    <member name="tAcc" type="u16" unit="m" default="350"/>
    <member name="staticHoldThresh" type="u8" unit="cm/s" default="0">Below this speed the position is held
      still.</member>
    <member name="dgnssTimeout" type="u8" unit="s" default="60"/>
    <member name="cnoThreshNumSVs" type="u8" default="0">A fix needs this many satellites of the next member's
      strength.</member>
    <member name="cnoThresh" type="u8" unit="dBHz" default="0"/>
    <member name="reserved0" type="u16" default="0"/>
    <member name="staticHoldMaxDist" type="u16" unit="m" default="0"/>
    <member name="utcStandard" type="u8" default="0"/>
    <member name="reserved1" type="u40" default="0"/>
    <example bytes="b562 0624 2400 01000600 00000000 00000000 00000000 00000000 00000000 00000000 00000000
      00000000 55b4">
      {"mask": ["dyn"], "dynModel": "airborne_1g", "fixMode": 0, "fixedAlt": 0.0, "fixedAltVar": 0.0,
       "minElev": 0, "drLimit": 0, "pDop": 0.0, "tDop": 0.0, "pAcc": 0, "tAcc": 0, "staticHoldThresh": 0,
       "dgnssTimeout": 0, "cnoThreshNumSVs": 0, "cnoThresh": 0, "reserved0": 0, "staticHoldMaxDist": 0,
       "utcStandard": 0, "reserved1": 0}
    </example>
  </message>

  <struct name="system_settings">
    <member name="gnssId" type="gnss"/>
    <member name="resTrkCh" type="u8">The channels that are kept for it.</member>
    <member name="maxTrkCh" type="u8"/>
    <member name="reserved0" type="u8" default="0"/>
    <member name="enable" type="bool1"/>
    <padding bits="15"/>
    <member name="sigCfgMask" type="u8" display="hex">Which of its signals to use.</member>
    <member name="reserved3" type="u8" default="0"/>
  </struct>

  <message name="cfg_gnss_poll" origin="client" id="cfg_gnss">
    <p>Asks for <ref reply="cfg_gnss"/>.</p>
    <example bytes="b562 063e 0000 44d2"/>
  </message>

  <message name="cfg_gnss" origin="both" id="cfg_gnss">
    <p>Which satellite systems are used.</p>
    <member name="msgVer" type="u8" default="0"/>
    <member name="numTrkChHw" type="u8" default="0">The channels that there are.</member>
    <member name="numTrkChUse" type="u8" default="255">How many to use; 255 for all.</member>
    <member name="systems" type="system_settings" count-prefix="u8"/>
    <example bytes="b562 063e 0c00 0000ff01 02040800 01000100 600b">
      {"msgVer": 0, "numTrkChHw": 0, "numTrkChUse": 255, "systems": [{"gnssId": "galileo", "resTrkCh": 4,
       "maxTrkCh": 8, "reserved0": 0, "enable": true, "sigCfgMask": 1, "reserved3": 0}]}
    </example>
  </message>

  <enum name="reset_mode" type="u8">
    <value name="hardware" is="0"/>
    <value name="software" is="1"/>
    <value name="gnss_only" is="2"/>
    <value name="hardware_after_shutdown" is="4"/>
    <value name="stop_gnss" is="8"/>
    <value name="start_gnss" is="9"/>
  </enum>

  <message name="cfg_rst" origin="client" id="cfg_rst">
    <p>Restarts the receiver. Expect no acknowledgement.</p>
    <member name="navBbrMask" type="u16" display="hex">What to forget: 0 for a hot start, 1 for a warm one,
      0xffff for a cold one.</member>
    <member name="resetMode" type="reset_mode"/>
    <padding size="1"/>
    <example bytes="b562 0604 0400 01000200 116c">{"navBbrMask": 1, "resetMode": "gnss_only"}</example>
  </message>

  <message name="cfg_cfg" origin="client" id="cfg_cfg">
    <p>Clears, saves and loads the stored settings, in that order. Each mask has a bit for each group of
      them.</p>
    <member name="clearMask" type="u32" display="hex" default="0"/>
    <member name="saveMask" type="u32" display="hex" default="0"/>
    <member name="loadMask" type="u32" display="hex" default="0"/>
    <member name="deviceMask" type="u8" display="hex" guard="remaining">The memories: 1 battery-backed RAM, 2
      flash, 4 EEPROM, 16 SPI flash.</member>
    <example bytes="b562 0609 0d00 00000000 ffff0000 00000000 03 1dab">
      {"clearMask": 0, "saveMask": 65535, "loadMask": 0, "deviceMask": 3}
    </example>
  </message>

  <type name="key" type="u32" display="hex">Names a setting. Its bits 28 to 30 give the size of the value.</type>

  <struct name="setting">
    <member name="key" type="key"/>
    <member name="value" type="bytes" size="1 &lt;&lt; (key >> 28 &amp; 7) - 2 if key >> 28 &amp; 7 > 1 else
      1">Little-endian.</member>
  </struct>

  <set name="layers" type="u8">
    <value name="ram" is="1"/>
    <value name="bbr" is="2">Battery-backed RAM.</value>
    <value name="flash" is="4"/>
  </set>

  <message name="cfg_valset" origin="client" id="cfg_valset">
    <p>Changes settings by their keys.</p>
    <member name="version" type="u8" default="0">1 for a transaction.</member>
    <member name="layers" type="layers"/>
    <member name="transaction" type="u8" default="0">1 starts one, 2 goes on with it, and 3 applies it.</member>
    <padding size="1"/>
    <member name="settings" type="setting" repeat="rest" max-count="64"/>
    <example bytes="b562 068a 1700 00010000 01005240 00c20100 02007410 00010021 30c800 9e7d">
      {"version": 0, "layers": ["ram"], "transaction": 0, "settings": [{"key": 1079115777, "value": "00c20100"},
       {"key": 276037634, "value": "00"}, {"key": 807469057, "value": "c800"}]}
    </example>
  </message>

  <message name="cfg_valdel" origin="client" id="cfg_valdel">
    <p>Removes stored settings, so that their defaults apply.</p>
    <member name="version" type="u8" default="0">1 for a transaction.</member>
    <member name="layers" type="layers"/>
    <member name="transaction" type="u8" default="0">1 starts one, 2 goes on with it, and 3 applies it.</member>
    <padding size="1"/>
    <member name="keys" type="key" repeat="rest" max-count="64"/>
    <example bytes="b562 068c 0800 00040000 01005240 31a0">
      {"version": 0, "layers": ["flash"], "transaction": 0, "keys": [1079115777]}
    </example>
  </message>

  <message name="cfg_valget" origin="client" id="cfg_valget">
    <p>Asks for settings by their keys: <ref reply="cfg_valget"/>.</p>
    <member name="version" type="u8" constant="0"/>
    <member name="layer" type="u8" default="0">0 RAM, 1 battery-backed RAM, 2 flash, 7 the defaults.</member>
    <member name="position" type="u16" default="0">How many to pass over, where a key stands for a
      group.</member>
    <member name="keys" type="key" repeat="rest" max-count="64"/>
    <example bytes="b562 068b 0800 00000000 01002130 eb07">
      {"layer": 0, "position": 0, "keys": [807469057]}
    </example>
  </message>

  <message name="cfg_valget" origin="server" id="cfg_valget">
    <p>The settings that were asked for.</p>
    <member name="version" type="u8" constant="1"/>
    <member name="layer" type="u8"/>
    <member name="position" type="u16"/>
    <member name="settings" type="setting" repeat="rest"/>
    <example bytes="b562 068b 0a00 01000000 01002130 c800 b68f">
      {"layer": 0, "position": 0, "settings": [{"key": 807469057, "value": "c800"}]}
    </example>
  </message>

  <h2>The receiver itself</h2>

  <type name="version_line" type="text" encoding="latin-1" size="30"/>

  <message name="mon_ver_poll" origin="client" id="mon_ver">
    <p>Asks for <ref reply="mon_ver"/>.</p>
    <example bytes="b562 0a04 0000 0e34"/>
  </message>

  <message name="mon_ver" origin="server" id="mon_ver">
    <p>The versions of the receiver.</p>
    <member name="swVersion" type="version_line"/>
    <member name="hwVersion" type="text" encoding="latin-1" size="10"/>
    <member name="extensions" type="version_line" repeat="rest">Such as <code>PROTVER=18.00</code>, or the
      systems that it can use.</member>
    <example bytes="b562 0a04 4600 524f4d20 434f5245 20332e30 31202831 30373838 38290000 00000000 00003030
      30383030 30300000 50524f54 5645523d 31382e30 30000000 00000000 00000000 00000000 0000 0c33">
      {"swVersion": "ROM CORE 3.01 (107888)", "hwVersion": "00080000", "extensions": ["PROTVER=18.00"]}
    </example>
  </message>
</protocol>

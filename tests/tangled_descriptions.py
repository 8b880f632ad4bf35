"""Random descriptions that crowd the language's rarer features together. Four in ten are sound."""

# ruff: noqa: E501

import random

from tests.random_descriptions import Writer, sound_description

CONSTANTS = [
    'type="i8" constant="-3"', 'type="bool" constant="true"', 'type="kind" constant="one"',
    'type="flags" constant="first, last"', 'type="f32" constant="0.1"', 'type="i16" multiplier="4" constant="-1.25"',
    'type="i32" encoding="zigzag" constant="-70"', 'type="i32" encoding="varint" constant="-1"', 'type="word" constant="ok"',
    'type="slot" constant="k"', 'type="blob" constant="00ff"', 'type="bytes" constant=""', 'type="label" constant="x"',
    'type="text" size="3" pad="32" constant="a"', 'type="text" prefix="i8" null="-1" constant="a"',
    'type="u8" prefix="u8" constant="2"', 'type="u24" constant="0x010203"', 'type="text" terminator="10" constant=""',
    'type="u16" encoding="bcd" constant="433"', 'type="u32" word-order="little" constant="258"',
    'type="f16" scale="2" constant="3"', 'type="u8" scale="-0.4" offset="1" constant="0.2"',
    'type="speed" constant="invalid"',
]  # fmt: skip
ODDITIES = [
    'type="u8" escapes="3: u16, 4: u32"', 'type="word" prefix="u8" coding="zlib"', 'type="u32" prefix="u8" coding="zeros"',
    'type="bytes" coding="deflate" plain-size="varint" threshold="3"', 'type="u16" coding="zeros"',
    'type="u16" max="9" until="0, 99" pointer="u8" pointer-mark="0x80" max-full-size="20"',
    'type="word"', 'type="word"', 'type="bytes"', 'type="unknown"', 'type="text" max-size="3"', 'type="u8" repeat="rest"',
    'type="u4" repeat="rest"', 'type="word" repeat="rest"', 'type="word" count="1"', 'type="bytes" count="1"',
    'type="word" prefix="u8"', 'type="word" until="0"', 'type="bytes" size="0"', 'type="u8" count="0"',
    'type="bytes" size="3" terminator="1, 1" at-end="optional"', 'type="bytes" terminator="0" max-size="2" min-size="1"',
    'type="u16" prefix="u8" null="0"', 'type="blob" null="255" count="2"', 'type="u8" repeat="rest" prefix="u8" null="255"',
    'type="u8" until="0, 0"', 'type="u16" until="0"', 'type="u7" encoding="varint"', 'type="i3" encoding="zigzag"',
    'type="u8" default="3"', 'type="bool" repeat="rest" size="2"', 'type="bytes" size="remaining // 2"', 'type="f64" count="1"',
    'type="i5" multiplier="2" count="3"', 'type="flags" count-prefix="u8"', 'type="u32" max="9" secret="true"',
    'type="u16" scale="0.05" offset="-1600" unit="A"', 'type="i32" scale="-1e-7" round="true"', 'type="u3" scale="2.5" count="2"',
    'type="f32" scale="0.25" word-order="little"', 'type="f16" count="2"', 'type="i64" word-order="little"', 'type="u32" epoch="1900"',
    'type="u16" encoding="bcd"', 'type="u8" encoding="bcd" until="0xff"', 'type="text" prefix="u8" invalid="keep"',
    'type="text" encoding="windows-1252" terminator="0"', 'type="text" encoding="cp037" size="3"',
    'type="text" size="4" terminator="none" invalid="keep"', 'type="u8" last="item &lt; 128"', 'type="u16" while="remaining > 3"',
    'type="i8" while="index &lt; 2 or item > 0" max-count="9"', 'type="row"', 'type="row" prefix="u8"', 'type="row" count="2"',
    'type="speed"', 'type="speed" default="parked"', 'type="speed" count="2"', 'type="lean" count="3"', 'type="drift"',
]  # fmt: skip
DECLARATIONS = """<type name="row" type="u16" count-prefix="u8"/>
<enum name="speed" type="u16" scale="0.01" unit="km/h"> <value name="parked" is="0"/> <value name="invalid" is="0xffff"/> </enum>
<enum name="lean" type="i3" scale="-2.5" offset="1" round="true"> <value name="low" is="-4"/> <value name="lowest" is="-4"/> </enum>
<enum name="drift" type="i32" scale="1e-17"> <value name="unknown" is="-1"/> </enum>
<struct name="given"> <parameter name="n" type="u2"/> <member name="head" type="u8"/>
  <member name="data" type="bytes" size="n"/> <rule holds="head != n"/> </struct>
<type name="cell" type="bytes" size="sizes[index] % 3"/>
<struct name="table"> <member name="sizes" type="u8" count-prefix="u8" max-count="4"/>
  <member name="cells" type="cell" count="len(sizes)"/> </struct>
<struct name="signal"> <member name="high" type="u4" encoding="bcd"/> <member name="real" type="f32"/>
  <member name="more" type="bool4"/> </struct>
</protocol>"""


class Tangler(Writer):
    def member(self, name, integers, own):
        """A line, and whether expressions can use it."""
        roll = self.rng.randrange(100)
        guard = f' guard="{self.expression(integers, small=False)}"' * self.chance(20)
        if roll < 25:
            return (
                f'<member name="{name}" type="{self.pick("u8", "i8", "bool", "kind", "flags", "varint")}"{guard}/>',
                True,
            )
        if roll < 37:
            constant = self.rng.choice(CONSTANTS)
            return f'<member name="{name}" {constant}{guard}/>', constant in CONSTANTS[:4]
        if roll < 45:
            size = self.pick(
                'align="4"',
                'size="remaining"',
                'size="1"',
                'to="6"',
                'size="remaining" to="5"',
                'bits="8"',
                f'size="{self.expression(integers, small=True)}"',
            )
            return f"<padding {size}{guard}/>", False
        if roll < 51:
            number = self.expression(integers, small=True)
            use = self.pick(
                f'type="given" arguments="({number}) % 4"',
                f'type="given" arguments="(index + ({number})) % 4" last="item.head > 99"',
                'type="table"',
                'type="signal" last="not item.more"',
            )
            return f'<member name="{name}" {use}{guard}/>', False
        if roll < 76:
            return f'<member name="{name}" {self.rng.choice(ODDITIES)}{guard}/>', False
        type, attributes = self.typed(integers, self.chance(40), own)
        return f'<member name="{name}" type="{type}" {attributes}{guard}/>', False

    def measure(self, name, names, guard=""):
        first, last = sorted(self.rng.choices(range(len(names)), k=2))
        span = f"{names[first]}..{names[last]}"
        what = self.pick(
            f'type="u8" size-of="{span}"',
            f'type="i16" size-of="{span}" plus="-2"',
            f'type="u8" size-of="{span}" unit="2" plus="1"',
            f'type="varint" size-of="{span}"',
            f'type="u8" escapes="2: u16" size-of="{span}"',
            f'type="u8" checksum-of="{span}" algorithm="{self.pick("sum", "crc-8/smbus", "width=8 poly=0x1d xorout=1")}"',
            f'type="u16" checksum-of="{span}" algorithm="{self.pick("fletcher-8", "fletcher-16")}"',
            f'type="u16" encoding="bcd" size-of="{span}"',
        )
        return f'<member name="{name}" {what}{guard}/>'

    def sequence(self, prefix, count, integers, own=(), body_at=None):
        """Lines of members, where computed ones measure any range, their own included."""
        lines, names, computed = [], [], []
        for index in range(count):
            name, roll = f"{prefix}{index}", self.rng.randrange(100)
            if index == body_at:
                lines.append("<body/>")
                names.append("body")
            elif roll < 16:
                computed.append((len(lines), name))
                lines.append("")
                names.append(name)
                integers += [name] * self.chance(25)
            elif roll < 22:
                constant = ' constant="1"' * self.chance(50)
                lines.append(f'<member name="{name}" type="u4"{constant}/>')
                lines.append(
                    f'<member name="{name}n" type="u4" {self.pick("size-of", "count-of")}="{name}x"/>'
                )
                lines.append(f'<member name="{name}x" type="{self.pick("u8", "word")}"/>')
                integers += [name, f"{name}n"]
                names.append(f"{name}x")
            elif roll < 25:
                lines.append(f'<member name="{name}" type="bool1" presence-of="{name}k"/>')
                lines.append(f'<member name="{name}n" type="u7" escapes="1: u8, 2: u24" size-of="{name}x"/>')
                lines.append(f'<member name="{name}k" type="bytes" size="2"/>')
                lines.append(
                    f'<member name="{name}x" type="{self.pick("u16", "word", "bytes")}" coding="xor" key="{name}k"/>'
                )
                integers.append(name)
                names += [f"{name}k", f"{name}x"]
            elif roll < 31 and integers:
                guard = f' guard="{self.expression(integers, small=False)}"'
                measure = self.pick(
                    'type="u8" count-of', 'type="varint" size-of', 'type="u8" algorithm="xor" checksum-of'
                )
                lines.append(f'<member name="{name}" {measure}="{name}x"{guard}/>')
                lines.append(f'<member name="{name}x" type="{self.pick("u16", "word")}"{guard}/>')
                integers.append(name)
                names += [name, f"{name}x"]
            else:
                line, is_integer = self.member(name, integers, own)
                lines.append(line)
                names += [name] * line.startswith("<member")
                integers += [name] * is_integer
        for at, name in computed:
            lines[at] = self.measure(name, names)
        return lines

    def members(self, own=(), *, is_body=False):
        count = self.rng.randint(not is_body, 4)
        lines = self.sequence("m", count, integers := list(self.headers), own)
        if lines and integers and self.chance(15):
            lines.append(f'<rule holds="{self.rng.choice(integers)} != 3">Never three.</rule>')
        return "\n  ".join(['<member name="first" type="u8"/>'] * (not is_body and self.chance(50)) + lines)

    def frame(self):
        if self.chance(40):
            return super().frame()
        integers, count = ["version"], self.rng.randint(1, 4)
        body_at = self.rng.randrange(count)
        lines = self.sequence("h", count, integers, body_at=body_at)
        if self.chance(50):
            length = self.pick('type="u16"', 'type="varint"')
            lines.insert(
                self.pick(0, lines.index("<body/>")), f'<member name="length" {length} size-of="body"/>'
            )
        lines.insert(self.pick(0, lines.index("<body/>")), '<member name="id" type="u8" selects="message"/>')
        guard = ' guard="always"' * self.chance(25)
        self.headers = ["version", *(name for name in integers[1:] if int(name[1]) < body_at)]
        lines[:0] = ['<member name="always" type="u8"/>'] * bool(guard) + [
            f'<member name="version" type="u8"{guard}/>'
        ]
        return "<frame>{}</frame>".format("\n  ".join(lines)), True


def tangled_text(seed):
    rng = random.Random(seed)
    text = Tangler(rng).description().replace("</protocol>", DECLARATIONS)
    return text.replace(
        ' port="9999"', ' port="9999"' + rng.choice(["", ' transport="tcp"', ' transport="udp"'])
    )


def tangled_description(seed):
    return sound_description(seed, tangled_text)

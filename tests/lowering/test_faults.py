"""One bad description for each diagnostic. `<!--here-->` marks the line that must be blamed."""

import re

import pytest

from tests.snippets import members, struct
from tests.support import protocol
from wirebook import DescriptionError
from wirebook.compiler.compiled import compile_bytes
from wirebook.compiler.examples import example_faults
from wirebook.compiler.reference import page_of
from wirebook.description.markup import parse
from wirebook.importers.reader import read_description
from wirebook.lowering.protocol import lower

HERE = "<!--here-->"
FRAME = (
    """<frame><member name="id" type="u8" selects="message"/><member name="v" type="u8"/><body/></frame>"""
)
KIND = '<enum name="kind" type="u8"><value name="one" is="1"/></enum>'
SPEED = '<enum name="speed" type="u8" scale="0.5"><value name="invalid" is="255"/></enum>'
GIVEN = '<struct name="s"><parameter name="n" type="u8"/><member name="a" type="u8" count="n"/></struct>'
PHASES = '<phase name="hello"/><phase name="talk"/>'
TLS = '<phase name="tls" after-tls="talk"/>'
VERSION = '<variable name="version" type="u8"/>'


def faults_of(text):
    try:
        compiled = compile_bytes(text.encode(), "bad.xml", despite_faults=True)
    except DescriptionError as error:
        return error.faults
    return [*compiled.faults, *example_faults(compiled)]


def message(content="", attributes="", name="m"):
    return f'<message name="{name}" origin="client" {attributes}>{content}</message>'


def at(blamed, before="", attributes=""):
    return protocol(f"{before}\n{blamed}{HERE}", attributes)


def member(text, before="", after="", types=""):
    """A message whose member `x` is at fault."""
    return protocol(f"{types}\n" + message(f"{before}\n{members(x=text)}{HERE}\n{after}"))


def inside(element, before="", attributes=""):
    return protocol(before + message(f"\n{element}{HERE}\n", attributes))


def example(hex, fields, before=""):
    return protocol(before + message(f'{members(a="u8")}\n<example bytes="{hex}">{fields}</example>{HERE}'))


N = members(n="u8")
CHAIN = "".join(f'<type name="t{n}" type="t{n + 1}"/>' for n in range(33)) + '<type name="t33" type="u8"/>'
TOWER = struct("s0", a="u8") + "".join(struct(f"s{n + 1}", a=f"s{n}") for n in range(31))
EMPTIES = struct("e0") + "".join(struct(f"e{n + 1}", a=f"e{n}", b=f"e{n}") for n in range(8))

# fmt: off
BAD = [
    # The file
    (f"<protocol name='p'>\n<message>\n</protocol>{HERE}", "mismatched tag", "not closed"),
    (member('u8 guard="1 < 2"'), "the XML is broken", "&lt;"),
    (f"<spec/>{HERE}", "the root element is <spec>", "<protocol>"),
    (f"<html><p>Hello</p></html>{HERE}", "holds no <message>", "<protocol>"),
    (f"<html><message name='m' src='client'/></html>{HERE}", "needs the attribute 'type'", "hex"),
    (f'<!DOCTYPE p [<!ENTITY a "b">]>{HERE}\n<protocol name="&a;"/>', "entities are not expanded", "write"),
    (f'<?xml version="1.0" encoding="klingon"?><protocol name="p"/>{HERE}', "encoding cannot be read", "UTF-8"),
    (f'<protocol name="p" language="2"/>{HERE}', "language version '2'", "newer"),
    (at("<p>" * 70 + "</p>" * 70), "nest deeper than 64", "close"),
    (f'<protocol name="p">{HERE}' + '<phase name="p"/>' * 65 + "</protocol>", "over 64 of <phase>", "split"),
    (f"<html><struct name='s'><member name='a' type='U8' guard-cond='> 1'/></struct>{HERE}<message name='m' type='1' src='client'/></html>", "needs a guard-member", "name"),
    (f"<html><message name='m' type='1' src='client'><member name='a' type='U8'>\n<member name='b' type='U8'/>{HERE}</member></message></html>", "cannot stand in <member>", "/>"),
    # What connections remember
    (at('<variable name="v" type="text"/>'), "v is not an integer", "integers, booleans"),
    (at('<variable name="v" type="u8" min="1"/>'), "cannot start as 0", "default"),
    (at('<variable name="v" type="u8" default="256"/>'), "the value", "255"),
    (inside('<remember variable="v" is="1"/>'), "there is no variable 'v'", "declare it"),
    (inside('<remember variable="versoin" is="1"/>', VERSION), "no variable", "version"),
    (inside('<remember variable="version" is="version + 1"/>', VERSION), "may be 256, but version holds 0 to 255", "%"),
    (inside(members(k='u8 secret="true"') + '<remember variable="version" is="k"/>', VERSION), "a secret cannot be remembered", "traces"),
    (inside(N + '<remember variable="version" is="1 // n"/>', VERSION), "cannot be remembered", "constants"),
    (at(message(N, 'guard="n"'), VERSION), "must go by what the connection remembers", "<pin>"),
    (inside('<example bytes=""/>', VERSION, 'guard="version"'), "guard does not hold in this example", "remember="),
    (inside('<example bytes="" remember="5"/>', VERSION), "gives no value", "version=5"),
    (at(message(N, 'phase="hello"'), PHASES + message(attributes='phase="hello, talk"')), "the name 'm' is taken", "first"),
    (at('<phase name="tls" after-tls="gone"/>', PHASES), "no phase 'gone'", "hello"),
    (at('<phase name="tls" after-tls="tls"/>', PHASES), "one phase with messages", "follows"),
    (at('<phase name="tls" after-tls="talk"/><phase name="talk"/>'), "cannot start in this phase", "ssl="),
    (at(TLS, PHASES, 'transport="udp"'), "TLS needs TCP", "transport"),
    (at(message(attributes='phase="tls"'), PHASES + TLS), "has no messages", "belongs to talk"),
    (inside('<next phase="tls" for="sender"/>', PHASES + TLS), "both directions at once", "for"),
    (f'<protocol name="p" transport="tcp" reply-port="any"/>{HERE}', "only over UDP", "transport"),
    # Codings, pointers, escapes and flags
    (member('bytes coding="xor"'), "xor needs a key", "key="),
    (member('bytes coding="xor" key="m"', N), "no earlier member 'm'", "n"),
    (member('bytes coding="xor" key="n"', N), "n cannot be a key", "constant size"),
    (member('bytes coding="zlib" key="n"', N), "key does not apply to the coding zlib", "xor"),
    (member('bytes threshold="4"'), "threshold does not apply", "plain-size"),
    (member('bytes coding="zeros"'), "cannot be restored where the size varies", "fixed size"),
    (member('bytes coding="zlib" coded-if="remaining"'), "cannot depend on a size", "after coding"),
    (member('u4 coding="zlib"'), "no bytes to code", "struct"),
    (member('text size="4" coding="zlib"'), "slot cannot be coded", "struct"),
    (member('u8 coding="zlib" default="1"'), "no constant or default", "struct"),
    (at(message(members(x='z repeat="rest"')), struct("z", a='bytes prefix="u8" coding="zlib"')), "could inflate to more than 256 MiB", "max-count"),
    (member('u8 until="0" pointer="u16" pointer-mark="0xc000" max-full-size="9" coding="zlib"'), "cannot lead out of a coded member", "frame"),
    (at(message(members(x='z repeat="rest"')), struct("z", a='u64 prefix="u8" coding="zeros"')), "could inflate to more than 256 MiB", "max-count"),
    (at(message(members(x='z coding="zeros"')), struct("z", a='bytes size="1000000000"')), "could inflate to more than 256 MiB", "max-count"),
    (member('u8 until="0" pointer="u16" pointer-mark="0xc000" max-full-size="60000"'), "max-full-size cannot be 60000", "to 1024"),
    (member('z until="0" pointer="u16" pointer-mark="0xc000" max-full-size="9"', types=struct("z", a='u8 until="0" pointer="u16" pointer-mark="0xc000" max-full-size="9"')), "cannot hold another", "one of them"),
    (member('u8 count="2" pointer="u16"'), "pointer does not apply", "until"),
    (member('u8 until="0" pointer="u16"'), "needs pointer-mark and max-full-size", "0xc000"),
    (member('u8 until="0" pointer="u16" pointer-mark="0x4000" max-full-size="9"'), "0x4000 cannot mark a pointer", "top bits"),
    (member('u8 until="0" pointer="i16" pointer-mark="0xc000" max-full-size="9"'), "plain big-endian integer", "u16"),
    (member('u8 escapes="255: i16"'), "is no escape", "126: u16"),
    (member('u8 escapes="254: u32, 255: u16"'), "a wider type", "narrowest first"),
    (member('i8 escapes="1: u16"'), "escapes does not apply", "unsigned"),
    (member('u7 escapes="127: u16"', after=members(b="u1")), "must end on a byte boundary", "last"),
    (member('u8 presence-of="b"', after=members(b="u8")), "only a boolean", "bool"),
    (member('bool presence-of="n"', N), "before its member", "struct"),
    (member('bool presence-of="b"', after=members(b='u8 constant="1"')), "no flag can say", "field"),
    (member('u8 guard="f"', members(f='bool presence-of="x"')), "each say whether it is there", "leave"),
    (at(f"<frame><body>{N}</body></frame>"), "holds only the member that selects", "before it"),
    (at('<frame><body><member name="id" type="u8" selects="message"/></body></frame>', attributes='transport="tcp"'), "needs a length", "size-of"),
    # The grammar
    (f"<protocol/>{HERE}", "needs the attribute 'name'", "name"),
    (at('<mesage name="m"/>'), "<mesage> cannot stand in <protocol>", "did you mean 'message'"),
    (at('<member name="m" type="u8"/>'), "<member> cannot stand in <protocol>", "inside <struct>"),
    (member('u8 gaurd="1"'), "no attribute 'gaurd'", "did you mean 'guard'"),
    (at('<type name="t" type="u8" default="1"/>'), "no attribute 'default'", "goes on a <member>"),
    (inside('<padding size="2" to="8"/>'), "to does not go with this size", "remaining"),
    (at('<frame><body size="1"/></frame>'), "no attribute 'size'", 'size-of="body"'),
    (member('u8 byte-order="middle"'), "byte-order cannot be 'middle'", "big, little"),
    (member('u8 min="1" MIN="2"'), "given twice", "once"),
    (at('<struct name=" "/>'), "no usable name", "printable"),
    (f'<protocol name="p" transport="tpc"/>{HERE}', "no transport 'tpc'", "'tcp'"),
    (f'<protocol name="p" port="70000"/>{HERE}', "port cannot be 70000", "65535"),
    # Names and types
    (member("usernme", types='<type name="username" type="u8"/>'), "no type 'usernme'", "did you mean 'username'"),
    (member("u16le"), "no type 'u16le'", "byte-order"),
    (member("string"), "no type 'string'", "text"),
    (at(struct("a"), struct("a")), "the name 'a' is taken", "line 2"),
    (member("u8", members(x="u8")), "the name 'x' is taken", "line"),
    (at(message(members(a="u16")), message()), "the name 'm' is taken", "line 2"),
    (at('<type name="text" type="u8"/>'), "is a built-in type", "another"),
    (at('<type name="t" type="t"/>'), "defined by itself", "built-in"),
    (at(CHAIN), "too many other types", "built-in"),
    (member('text multiplier="2"'), "multiplier does not apply to text", "leave"),
    (member('u8 repeat="rest" null="0"'), "null does not apply to a list", "prefix"),
    (member('u8 encoding="zigzag"'), "cannot have the encoding zigzag", "signed"),
    (member('text encoding="varint"'), "text cannot have the encoding", "utf-8"),
    (member('text size="3" encoding="utf-16le"'), "no whole number of utf-16le units", "bytes"),
    (member('text size="3" pad="1, 2"'), "one ASCII character", "none"),
    (member('text size="3" prefix="u8"'), "size and prefix", "keep one"),
    (member('text prefix="f32"'), "cannot be a prefix or a tag", "u8"),
    (member('u4 size="1"'), "has no size in bytes", "leave"),
    (member('u8 max="256"'), "max cannot be 256", "255"),
    (member('u8 size="2"'), "cannot be 2 bytes long", "at most 1"),
    (member("label"), "a label needs a constant", "constant"),
    (at('<enum name="e" type="text"/>'), "needs an integer type", "u8"),
    (at('<set name="s" type="i8"/>'), "needs an unsigned integer type", "u8"),
    (at('<enum name="e" type="u8"><value name="a" is="256"/></enum>'), "cannot be 256", "255"),
    (at('<set name="s" type="u8"><value name="a" is="3"/></set>'), "must be one bit", "bit fields"),
    # Expressions
    (member('u8 guard="n"', after=N), "'n' is a later member", "before"),
    (member('u8 guard="x"'), "this member itself", "before"),
    (member('u8 guard="cuont"', members(count="u8")), "no member 'cuont'", "did you mean 'count'"),
    (member('u8 guard="n = 1"', N), "cannot read the expression", "=="),
    (member("""u8 guard="__import__('os')" """), "not an integer expression", "no floats"),
    (member('u8 guard="n / 2"', N), "would not give an integer", "//"),
    (member('u32 multiplier="2**16"'), "there is no **", "0x10000"),
    (member('u8 guard="n == one"', N, types=KIND), "no member 'one'", "kind.one"),
    (member('u8 guard="padding"', '<padding bits="8"/>'), "padding is not an integer", "booleans"),
    (member('u8 guard="s.a"', members(s="s"), types=struct("s", a='u8 constant="1"')), "a is no field of s", "constants"),
    (member('u8 guard="n % 0"', N), "divides by zero", "divisor"),
    (member('u8 guard="n >> 65"', N), "shifts by 65", "64"),
    (member('u8 guard="n, n"', N), "is a list", "commas"),
    (member('u8 max="1, 2"'), "is a list", "commas"),
    (member('u8 max="lots"'), "'lots' is not a number", "0x0a"),
    (member(f'u8 guard="{"n + " * 200}n"', N), "longer than 400", "simplify"),
    (member(f'u8 guard="{"-" * 60}n"', N), "nests deeper than 50", "simplify"),
    (member('u8 guard="n == kind.onee"', N, types=KIND), "no value 'onee'", "'one'"),
    (member('u8 guard="f"', members(f="f32")), "f is not an integer", "booleans"),
    (member('u8 guard="n.a"', N), "n is no struct", "integer"),
    (member('u8 guard="s.b"', members(s="s"), types=struct("s", a="u8")), "no field 'b'", "a"),
    # Values
    (member('u8 default="256"'), "cannot be 256", "255"),
    (member('u8 default="1" constant="1"'), "exclude each other", "keep one"),
    (member('u8 default="1" guard="n"', N), "None by default", "leave"),
    (member('u8 count="2" default="1"'), "only numbers, text and bytes", "inside"),
    (member('f32 default="1e99"'), "no finite f32", "6.5"),
    (member('u8 multiplier="2" default="0.3"'), "no multiple of 1/2", "round"),
    (member('text encoding="ascii" default="é"'), "is not ascii", "value"),
    (member('text size="2" default="abc"'), "has 3 bytes", "at most 2"),
    (member('text terminator="10" default="a&#10;"'), "its own terminator", "leave"),
    (member('text size="3" pad="32" default="a "'), "ends in its padding", "leave"),
    (member('u8 constant="1" guard="remaining"'), "guard depends on a size", "struct"),
    # Lists, bits and padding
    (member('e repeat="rest"', types=struct("e")), "repeats something that can be empty", "at least one byte"),
    (member('text count="2"'), "first item of this list would take the rest", "terminator"),
    (member('u8 count="2" repeat="rest"'), "each say how many", "keep one"),
    (member('u4 until="0"'), "cannot end a list of bit fields", "count"),
    (member('u8 count-prefix="i8" prefix="i8" null="-1"'), "either prefix", "struct"),
    (member("bytes", after=members(s='text prefix="u8"')), "leaves nothing for what follows", "size"),
    (member("u3"), "end inside a byte", '<padding bits="5"/>'),
    (member('u4 bit-order="low"', members(a="u4")), "both ends", "same bit-order"),
    (member('u12 byte-order="little" bit-order="high"', members(a="u4")), "byte-order differs", 'word="16"'),
    (member('u4 guard="a"', members(a="u4")), "bit field cannot have a guard", "struct"),
    (member("u4", members(a="u4", **{f"b{n}": "u64" for n in range(8)})), "over 512 bits", "boundary"),
    (inside("<padding/>"), "needs one of size, bits, align and to", "size"),
    (inside('<padding size="remaining % 4"/>'), "depends on another size", "align"),
    (at(struct("s", **{f"m{n}": "u8" for n in range(2001)})), "over 2000 members", "lists"),
    (at(struct("s", a="u8", next="s")), "s nests without end", "guard"),
    (at(struct("s32", a="s31"), TOWER), "nest deeper than 32", "flatten"),
    (at(struct("e9", a="e8", b="e8"), EMPTIES), "without taking a byte", "plain member"),
    # Computed members
    (member('u8 size-of="dta"', after=members(data="bytes")), "no member 'dta'", "'data'"),
    (member('u8 size-of="b..a"', after=members(a="u8", b="u8")), "runs backwards", "a..b"),
    (member('f32 size-of="n"', N), "must be a plain integer", "u16"),
    (member('u8 size-of="a"', after=members(a='bytes size="300"')), "at least 300 bytes", "wider"),
    (member('u8 plus="1"'), "plus goes with size-of", "added to a size"),
    (member('text unit="deg"'), "unit does not apply to text", "with a number"),
    (member('u16 word-order="little"'), "word-order does not apply to u16", "32, 48 or 64"),
    (member('u10 encoding="bcd"'), "u10 cannot have the encoding bcd", "u4, u8, u12"),
    (member('u4 encoding="bcd" count="2"'), "BCD items must fill whole bytes", 'max="9"'),
    (member('u8 last="item.a"'), "item is no struct", "integer member"),
    (member('u4 last="item"'), "a test cannot end a list of bit fields", "struct"),
    (member('u8 count="index"'), "there is no member 'index'", "a list's items"),
    (member('u8 guard="item"'), "there is no member 'item'", "last and while"),
    (member('u8 count="len(a)"', members(a="u8")), "a is not a list", "only a list"),
    (member('u8 count="a[-1]"', members(a='u8 count="2"')), "cannot be negative", "len(a) - 1"),
    (member('u8 count="a"', members(a='u8 count="2"')), "a is not an integer", "a[0] and len(a)"),
    (member("s", types=GIVEN), "s takes 1 argument, not 0", 'arguments="n"'),
    (member('s arguments="remaining"', types=GIVEN), "cannot depend on a size", "remaining inside"),
    (member('u8 arguments="1"'), "arguments does not apply to u8", "<parameter>"),
    (at('<struct name="s"><parameter name="n" type="text"/></struct>'), "n is not an integer", "enums"),
    (inside('<member name="a" type="u8"/><rule holds="1"/>'), "must be about members", "holds="),
    (inside('<rule holds="v"/>', FRAME), "no member for the rule", "<pin>"),
    (at(message('<member name="a" type="kind" scale="2"/>'), KIND), "cannot have another scale", "<enum"),
    (at(message('<member name="a" type="speed" offset="1"/>'), SPEED), "cannot have another scale", "<enum"),
    (at(message('<member name="a" type="speed" default="invalld"/>'), SPEED), "no number or name", "invalid"),
    (at('<enum name="e" scale="2"/>'), "scale needs an enum with a type", "u16"),
    (at('<enum name="e" type="u64" scale="3"><value name="a" is="1 &lt;&lt; 60"/></enum>'), "cannot be", "from 0"),
    (at('<set name="s" type="t"/><type name="t" type="u8" scale="2"/>'), "scale does not apply", "leave it"),
    (member('u8 scale="0"'), "scale cannot be 0", "constant"),
    (member('u8 scale="0,5"'), "'0,5' is no number", "0.05"),
    (member('u8 scale="1/0"'), "'1/0' is no number", "0.05"),
    (member('u8 scale="1e99"'), "over 60 digits", "shorten"),
    (member('u8 scale="2" multiplier="2"'), "each give the step", "keep one"),
    (member('f32 round="true"'), "round does not apply to f32", "always rounded"),
    (member('u32 epoch="NTP"'), "'NTP' is no date", "1900"),
    (member('u32 epoch="1900" display="hex"'), "epoch does not apply", "time"),
    (member('text encoding="utf-16le" invalid="keep"'), "cannot keep invalid bytes", "bytes"),
    (member('u16 checksum-of="x" algorithm="width=16 poly=0x11021"'), "at most 16 bits", "width=16"),
    (member('u8 checksum-of="x" algorithm="width=8 poly=7 check=1"'), "give check=0xf4", "width=16"),
    (member('u8 multiplier="0.5"'), "multiplier must be written as a whole number", 'steps of 0.5 write multiplier="2"'),
    (member('u8 multiplier="1/100"'), "multiplier must be written as a whole number", 'steps of 0.01 write multiplier="100"'),
    (member('u16 multiplier="1e3"'), "multiplier must be written as a whole number", 'write multiplier="1000"'),
    (member('u8 multiplier="10" max="2.5"'), "max must be written as a whole number", "integer on the wire"),
    (member('u8 default="0.5"'), "0.5 is not written as a whole number", "with a scale"),
    (member('u8 display="uuid"'), "u8 cannot be shown as uuid", "hex, char, time"),
    (member('u16 display="ipv4"'), "u16 cannot be shown as ipv4", "ignored"),
    (member('bytes size="4" display="mac"'), "4 bytes cannot be shown as mac", "ipv4"),
    (member('bytes display="time"'), "bytes cannot be shown as time", "uuid"),
    (at('<enum name="e"/>', message(members(a="e"))), "needs the attribute 'type'", "only lists constants"),
    (member('u32 byte-order="little" checksum-of="a" algorithm="internet"', members(a="u8")), "part of a little-endian number", "u16"),
    (member('u16 bit-order="low" checksum-of="a" algorithm="internet"', members(a="u8", b='u4 bit-order="low"'), members(c='u4 bit-order="low"')), "part of a little-endian number", "u16"),
    (member('u4 word="12"'), "a word of 12 bits", "16"),
    (member('text word="32"'), "can start a word", "leave"),
    (member('u8 word="16"'), "end inside a word", 'bits="8"'),
    (member("u16", members(a='u4 word="16"')), "runs past the end of its word", "only 12"),
    (member('u8 byte-order="little" bit-order="high"', members(a='u8 word="16"')), "byte-order differs", "a gives the word"),
    (at(message(members(a="u1", b="u15")), attributes='byte-order="big" bit-order="low"'), "a little-endian number, though the byte order is big-endian", 'word="16"'),
    (at(message(members(a="u1", b="u15")), attributes='byte-order="little" bit-order="high"'), "a big-endian number, though", 'byte-order="big"'),
    (member('u8 size-of="a"', after=members(a="u4", b="u4")), "inside a byte", "whole run"),
    (member('u28 encoding="varint" size-of="x..n"', after=N), "depend on itself", "varint"),
    (member('u8 size-of="a" guard="n"', N, members(a="u8")), "need the same guard", "struct"),
    (member('u28 encoding="varint" size-of="n"', N, '<padding align="4"/>'), "cannot align", "struct"),
    (member('u8 count-of="n"', N), "must come before its list", "rest"),
    (member('u8 count-of="a" guard="n"', N, members(a="u8")), "need the same guard", "struct"),
    (member('u8 count-of="a"', members(n='u8 count-of="a"'), members(a="u8")), "counted twice", "keep one"),
    (member('u8 count-of="padding"', after='<padding size="1"/>'), "only a member can be counted", "size-of"),
    (member('u8 count-of="a"', after=members(a='u8 prefix="i8" null="-1"')), "may be null", "count-prefix"),
    (member('u16 checksum-of="n"', N), "needs an algorithm", "xor"),
    (member('u16 checksum-of="n" algorithm="crc16/modbs"', N), "no checksum algorithm", "crc-16/modbus"),
    (member('u8 checksum-of="n" algorithm="crc-32"', N), "cannot hold crc-32", "u32"),
    (member('u4 checksum-of="a..x" algorithm="sum"', members(a="u4")), "must fill whole bytes", "range"),
    (at(struct("s", a="u8", **{f"m{n}": 'u8 size-of="a"' for n in range(201)})), "are computed", "structs"),
    # Unions
    (at('<union name="u" tag="u8"/>'), "has no case", "<case"),
    (at('<union name="u" tag="u8"><case name="a" tag="1"/><case name="b" tag="1"/></union>'), "case b can never", "same tag"),
    (at('<union name="u" tag="u8"><case name="a" tag="256"/></union>'), "tag cannot be 256", "255"),
    (member("u", types='<union name="u"><case name="a" tag="1"/></union>'), "no tag of its own", "switch"),
    (at('<union name="u" tag="u8">' + '<case name="a" tag="1"/>' * 4001 + "</union>"), "over 4000 cases", "default"),
    (at('<union name="u" tag="v"><case name="a" tag="1, 200"><padding align="4"/></case></union>', '<type name="v" type="u14" encoding="varint"/>'), "tags of different sizes", "own case"),
    # Frames
    (at(FRAME.replace("<frame>", f"<frame origin='server'>{members(a='bytes', b='blob')}") + message('<example bytes=""/>'), '<type name="blob" type="bytes" prefix="u8"/>'), "a takes the rest", "size"),
    (at(f"""<frame>{members(**{f"m{n}": "u8" for n in range(101)})}<body/></frame>"""), "over 100 members", "structs"),
    (at(f"<frame>{N}</frame>"), "no <body/>", "where"),
    (member('u8 selects="message"'), "only a member of a frame", "union"),
    (at(FRAME.replace('"v" type="u8"', '"v" type="i8" selects="message"')), "parts of one id", "unsigned"),
    (at(message(), FRAME.replace('"v" type="u8"', '"v" type="u8" selects="message"')), "needs one id", "mask"),
    (at(FRAME.replace('"v" type="u8"', '"v" type="u8" sync="1, 2"')), "only the first member", "looks for"),
    (at(f"""<frame>{members(s='u8 sync="1, 256"')}<body/></frame>"""), "sync cannot be 256", "255"),
    (at(f"""<frame>{members(s='f32 sync="1"')}<body/></frame>"""), "plain integer", "u8"),
    (inside('<pin member="s" is="3"/>', f"""<frame>{members(s='u8 sync="1, 2"')}<body/></frame>"""), "no frame starts", "sync"),
    (member('u8 salt="1"'), "salt goes with checksum-of", "covers"),
    (member('u8 checksum-of="x" algorithm="sum" salt="message"'), "only a frame's checksum", "bytes"),
    (at(message("", 'salt="1"')), "takes a salt", "message"),
    (at(message(), f"""<frame><body/>{members(c='u8 checksum-of="body" algorithm="sum" salt="message"')}</frame>"""), "needs this message's salt", "0x32"),
    (at("<envelope/>"), "needs a prefix", "cobs"),
    (at('<envelope prefix="u16" transport="udp"/>'), "needs no envelope", "tcp"),
    (at('<envelope prefix="u16" transport="serial"/>', "", 'transport="tcp"'), "no transport 'serial'", "protocol"),
    (at('<envelope prefix="u16"/>', '<envelope stuffing="slip" transport="tcp"/>'), "envelope already", "own"),
    (at('<envelope prefix="i16"/>'), "must be u8, u16", "size-of"),
    (at('<envelope prefix="u16" stuffing="cobs"/>'), "does not go with a prefix", "leave"),
    (at('<envelope stuffing="cobs" delimiter="10"/>'), "only the byte 0", "leave"),
    (at('<envelope delimiter="1" xor="32"/>'), "has no escape", "leave"),
    (at('<envelope delimiter="1" escape="1" xor="32"/>'), "also a delimiter", "own"),
    (at('<envelope delimiter="1" escape="2"/>'), "either xor or codes", "follows"),
    (at('<envelope stuffing="slip" escaped="0x11"/>'), "codes do not match", "c0 db 11"),
    (at('<envelope delimiter="1" escape="2" xor="3"/>'), "would follow the escape", "end"),
    (at(f"""<frame><body/>{members(id='u8 selects="message"')}</frame>"""), "before the body", "order"),
    (at(f"""<frame>{members(id='f32 selects="message"')}<body/></frame>"""), "must be an integer", "u8"),
    (at(f"<frame>{members(a='bytes')}<body/></frame>"), "nothing for the body", "size"),
    (at(f"<frame>{members(v='u8', s='s')}<body/></frame>", struct("s", a='u8 guard="v"')), "depends on the frame's v", "messages"),
    (at(FRAME, FRAME), "applies to the same messages", "origin or phase"),
    # Messages
    (at(message(members(b="u8"), 'id="1"', "late"), FRAME + message(members(a="bytes"), 'id="1"')), "late can never be chosen", "m, on line 2"),
    (at(message(members(b='text size="2"'), name="twin"), message(members(a='text size="2"'))), "twin can never be chosen", "comes first"),
    (at(message(members(b="u16"), name="long"), message(members(a="u8")), 'transport="tcp"'), "long can never be chosen", "a stream cannot show"),
    (inside('<pin member="v" is="1"/>', FRAME.replace('"v"', '"v" guard="id"')), "v cannot be pinned", "guard"),
    (at(message("", 'id="1"')), "no frame holds one", "selects"),
    (at(message("", 'id="256"'), FRAME), "id cannot be 256", "255"),
    (at(message("", 'mask="1"'), FRAME), "a mask needs an id", "bits"),
    (at(message("", 'id="3" mask="1"'), FRAME), "outside its mask", "0x1"),
    (member("u8", types=FRAME.replace('"v"', '"x"')), "gives every message a field 'x'", "rename"),
    (inside('<pin member="w" is="1"/>', FRAME), "no member 'w' to pin", "v"),
    (inside('<pin member="v, v" is="1"/>', FRAME), "cannot be pinned", "already"),
    (at(message(members(a='u8 guard="v"')), FRAME.replace("<frame", '<frame origin="server"')), "which its frame lacks", "another"),
    (at(message(members(a='bytes size="9"')), '<frame max-size="8"><body/></frame>'), "at least 9 bytes", "8"),
    (at(message(members(a="bytes")), attributes='transport="tcp"'), "nothing shows where m ends on tcp", "make a end by a size"),
    (at(message("", 'phase="tlak"'), PHASES), "no phase 'tlak'", "'talk'"),
    (at(message(), PHASES + '<frame phase="talk"><body/></frame>'), "different frames", "each frame"),
    (inside('<next phase="hello, talk"/>', PHASES), "must name one phase", "phase"),
    (inside('<next phase="talk" guard="remaining"/>', PHASES), "cannot switch a phase", "fields"),
    (at(message(members(a="u16"), name="last"), "".join(message(members(a=f'u16 constant="{n}"'), name=f"m{n}") for n in range(500))), "over 500 messages could take one frame", "selects"),
    # Prose and examples
    (inside('<ref message="n"/>'), "no message 'n'", "m"),
    (inside('<ref reply="m"/>'), "no server message 'm'", "none"),
    (inside('<ref type="knid"/>', KIND), "no type 'knid'", "'kind'"),
    (inside("<ref/>"), "needs one of message, reply and type", "<ref"),
    (inside('<example bytes="" origin="server"/>'), "does not send this message", "origin"),
    (example("0g", "{}"), "'g' at column 2 is not hex", "hex"),
    (example("01 02", "{}"), "do not decode: m at byte 1: 1 byte left over", "explain"),
    (example("", "{}", message(name="other")), "decode as other", "id"),
    (example("01", "{a: 1}"), "are not JSON", '{"a": 1}'),
    (example("01", "{}"), "do not encode: m.a: is missing", '{"a": 1}'),
    (example("01", '{"a": 2}'), "encode as 02, not as its bytes", '{"a": 1}'),
]
# fmt: on


@pytest.mark.parametrize(("text", "problem", "hint"), BAD, ids=[problem for _, problem, _ in BAD])
def test_a_fault_is_reported_once_with_its_line_and_a_hint(text, problem, hint):
    number, line = next((n, line) for n, line in enumerate(text.splitlines(), 1) if HERE in line)
    faults = faults_of(text)
    assert len(faults) == 1, "\n".join(map(str, faults))
    assert problem in faults[0].message
    assert hint in faults[0].hint
    assert (faults[0].line, faults[0].source) == (number, line.strip())


def test_faults_of_every_stage_come_together():
    text = protocol(
        "\n".join(
            [
                message(members(a="u9000"), name="type"),
                '<message name="grammar" origin="nobody"/>',
                message(members(a="u16") + '<example bytes="00"/>', name="example"),
                message(members(b="i16"), name="shadowed"),
            ]
        )
    )
    assert sorted(fault.line for fault in faults_of(text)) == [2, 3, 4, 5]


@pytest.mark.parametrize("link", ['message="gone"', 'reply="gone"', 'type="gone"', ""])
def test_a_link_that_leads_nowhere_is_only_a_warning(link):
    compiled = compile_bytes(inside(f"See <ref {link}/>.").encode(), "p.xml")
    assert [fault.is_warning for fault in compiled.faults] == [True]
    page = page_of(compiled)
    assert "See " in page
    assert not re.search(r'href="[^"]*gone', page)


def test_a_flood_of_faults_is_cut_short():
    faults = faults_of(protocol("\n".join(struct(f"s{n}", a="nothing") for n in range(1000))))
    assert len(faults) == 201
    assert faults[-1].message == "stopped after 200 faults"


def test_too_large_a_file_is_refused():
    (fault,) = faults_of(protocol(" " * 2**23))
    assert "larger than 8 MiB" in fault.message


def test_a_fault_cannot_steer_the_terminal():
    (fault,) = faults_of(member("\u009b31m\u202e"))
    assert all(line.isprintable() for line in str(fault).splitlines())


def test_a_fault_names_the_file_that_its_element_came_from():
    description, faults = read_description(protocol(KIND).encode(), "main.xml")
    other, _ = parse(protocol(f"\n{KIND}").encode(), "other.xml", faults)
    description.root.content += other.content
    lower(description, faults)
    (fault,) = faults.sorted()
    assert str(fault).splitlines() == [
        "other.xml:3: error: the name 'kind' is taken",
        f"    3 | {KIND}",
        "  hint: main.xml:2 has it first",
    ]


def tower(height):
    """A message with this many structs inside one another."""
    floors = "".join(struct(f"s{n}", a=f"s{n - 1}" if n else "u8") for n in range(height))
    return floors + message(members(a=f"s{height - 1}"))


def aliases(count):
    chain = "".join(f'<type name="t{n}" type="{f"t{n - 1}" if n else "u8"}"/>' for n in range(count))
    return chain + message(members(a=f"t{count - 1}"))


def many(count, type="u8"):
    return members(**{f"m{n}": type for n in range(count)})


@pytest.mark.parametrize(
    ("limit", "make"),
    [
        (32, tower),
        (32, aliases),
        (63, lambda count: "<p>" * count + "</p>" * count),
        (64, lambda count: "".join(f'<phase name="p{n}"/>' for n in range(count))),
        (100, lambda count: f"<frame>{many(count)}<body/></frame>"),
        (200, lambda count: message(members(d="u8") + many(count, 'u8 size-of="d"'))),
        (1000, lambda count: struct("empty") + message(many(count, "empty"))),
        (2000, lambda count: message(many(count))),
    ],
)
def test_a_stated_limit_is_reached_and_not_passed(limit, make):
    assert not faults_of(protocol(make(limit)))
    assert faults_of(protocol(make(limit + 1)))


def test_the_deepest_nesting_reads_and_writes():
    codec = compile_bytes(protocol(tower(32)).encode(), "deep.xml").codec
    assert codec.encode(codec.decode("client", b"\7")) == b"\7"


@pytest.mark.parametrize("first", ['u1 word="16"', 'u1 byte-order="little"'])
def test_bit_fields_that_say_what_they_mean_raise_no_doubt(first):
    assert not faults_of(protocol(message(members(a=first, b="u15")), 'byte-order="big" bit-order="low"'))

"""Edits to a description, each with the gravest kind of change that it is."""

import re
from dataclasses import dataclass

from tests.support import protocol

FRAME = "<frame>{length u16 size-of='id..body'} {id u8 selects='message'} <body/></frame>"


def expanded(text):
    """`{a u8 max='3'}` is a member named a, of type u8, with those attributes."""
    return re.sub(r"\{(\S+) ([^\s}]+)([^}]*)\}", r'<member name="\1" type="\2"\3/>', text)


def message(members="", name="m", attributes="id='1'"):
    return f"<message name='{name}' origin='client' {attributes}>{members}</message>"


def description(text):
    """What is not said is supplied: a message around bare members, a frame and the protocol."""
    declarations, _, members = text.rpartition("|")
    text = declarations + (members if "<message" in members else message(members))
    return expanded(protocol(text if "<frame" in text else FRAME + text))


@dataclass
class Edit:
    kind: str | None
    old: str
    new: str
    says: str = ""
    frames: tuple[str, ...] = ()
    """Frames that OLD reads, where sampling would not come upon the telling ones."""


def enum(values, tag="enum"):
    listed = "".join(f"<value name='{name}' is='{number}'/>" for name, number in values.items())
    return f"<{tag} name='e' type='u8'>{listed}</{tag}>|{{a e}}"


def union(cases, tag="u8"):
    listed = "".join(f"<case name='{name}' tag='{tags}'>{members}</case>" for name, tags, members in cases)
    return f"<union name='u' tag='{tag}'>{listed}</union>|{{a u repeat='rest'}}"


def framed(members, messages=None, attributes=""):
    return f"<frame {attributes}>{members}</frame>|{messages or message('{a bytes}')}"


def phased(phases, *messages):
    return "".join(f"<phase name='{name}'/>" for name in phases) + "|" + "".join(messages)


POINT = "<struct name='point'>{x u8}{y u8}</struct>"
GROWN = "<struct name='point'>{x u8}{y u8}{z u8 guard='remaining'}</struct>"
X, Y = ("x", "1", "{v u8}"), ("y", "2", "{w u16}")
ID = "{id u8 selects='message'}"
SHORT, LONG = message("{a u8}", "short"), message("{a u8}{b u8}", "long")
NEXT = "{a u8}<next phase='two' guard='%s'/>"

FLAGS = enum({"p": 1, "q": 2}, "set")
SKIPPED = "<padding size='remaining'/>"

BREAKS = {
    "swap between frame and body": (
        framed(ID + "{c u8}<body/>", message("{a u8}")),
        framed(ID + "{a u8}<body/>", message("{c u8}")),
        "swapped places with c of client message m",
    ),
    "phases no longer keep messages apart": (
        phased(
            ["one", "two"],
            message("{a u8}<next phase='two'/>", "x", "id='1' phase='one'"),
            message("{d bytes}", "y", "id='1' phase='two'"),
        ),
        message("{a u8}", "x") + message("{d bytes}", "y"),
        "x comes before it",
    ),
    "optional member lets a message take another's frames": (
        LONG + SHORT,
        message("{a u8}{b u8 guard='remaining'}", "long") + SHORT,
        "long comes before it",
    ),
    "optional member that wants more": ("{a u8}{b u8}", "{a u8}{b u8 guard='remaining > 1'}", "guard"),
    "rest skipped before an optional member": (
        "{a u8}{b u8 guard='remaining'}",
        "{a u8}{b u8 guard='remaining > 1'}" + SKIPPED,
        "guard",
    ),
    "guard that older frames meet": ("{a u8}", "{a u8}{b u8 guard='a > 9'}", "may meet its guard"),
    "wider": ("{a u8}", "{a u16}", "u8 → u16"),
    "signed": ("{a u8}", "{a i8}", "u8 → i8: values 0 to 255 → -128 to 127"),
    "byte order": ("{a u16}", "{a u16 byte-order='little'}", "byte order big → little"),
    "float order": ("{a f32}", "{a f32 byte-order='little'}", "byte order"),
    "bit order": ("{a u4}{b u4}", "{a u4 bit-order='low'}{b u4 bit-order='low'}", "bit order high → low"),
    "bit widths": ("{a u3}{b u5}", "{a u4}{b u4}", "u3 → u4"),
    "bytes become a word": (
        "{a u8 word='16' bit-order='low'}{b u8 bit-order='low'}",
        "{a u8}{b u8}",
        "low first",
    ),
    "word order": (
        "{a u8 word='16'}{b u8}",
        "{a u8 word='16' byte-order='little' bit-order='high'}{b u8}",
        "is crossed",
    ),
    "packed order": ("{a u2 count='4'}", "{a u2 count='4' bit-order='low'}", "bit order"),
    "scale": ("{a i16 scale='0.4'}", "{a i16 scale='-0.4'}", "scale 0.4 → -0.4"),
    "offset": ("{a f32 offset='1'}", "{a f32 offset='2'}", "offset 1.0 → 2.0"),
    "order of words": ("{a u32}", "{a u32 word-order='little'}", "words swapped"),
    "bcd": ("{a u8}", "{a u8 encoding='bcd'}", "bcd"),
    "code page": ("{a text encoding='cp437'}", "{a text encoding='cp037'}", "cp037"),
    "last item": ("{a u8 last='item > 9'}", "{a u8 last='item > 99'}", "worked out differently"),
    "a new rule": ("{a u8}{b u8}", "{a u8}{b u8}<rule holds='a > b'>Larger first.</rule>", "Larger first"),
    "multiplier": ("{a i16 multiplier='2'}", "{a i16 multiplier='4'}", "multiplier 2 → 4"),
    "bytes to a float that does not keep every NaN": (
        "{a bytes size='4'}",
        "{a f32}",
        "",
        ("0005017fa00001",),
    ),
    "integer to float": ("{a u32}", "{a f32}", "u32 → f32"),
    "integer to bool": ("{a u8}", "{a bool}", "u8 → bool"),
    "varint": ("{a u16}", "{a u16 encoding='varint'}", "varint"),
    "zigzag": ("{a i32 encoding='varint'}", "{a i32 encoding='zigzag'}", "zigzag"),
    "wider signed varint": ("{a i32 encoding='varint'}", "{a i64 encoding='varint'}", "i64"),
    "tighter bound": ("{a u8 max='9'}", "{a u8 max='8'}", "values 0 to 9 → 0 to 8"),
    "swap": ("{a u16}{b u16}", "{b u16}{a u16}", "swapped places with"),
    "distant swap": ("{a u8}{m u32}{b u8}", "{b u8}{m u32}{a u8}", "swapped places with a"),
    "rotation": ("{a u8}{b u8}{c u8}", "{b u8}{c u8}{a u8}", "moved"),
    "appended": ("{a u8}", "{a u8}{b u8 default='0'}", "added (u8)"),
    "removed": ("{a u8}{b u8}", "{a u8}", "removed (u8)"),
    "removed tail": ("{a u8}{b bytes}", "{a u8}", "removed (bytes)"),
    "member to padding": ("{a u8}{b u8}", "{a u8}<padding size='1'/>", "removed"),
    "padding moved": ("{a u8}<padding size='1'/>", "<padding size='1'/>{a u8}", "padding"),
    "padding grown": ("<padding size='1'/>{a u8}", "<padding size='2'/>{a u8}", "padding"),
    "alignment": (
        "{a bytes prefix='u8'}<padding align='2'/>",
        "{a bytes prefix='u8'}<padding align='4'/>",
        "alignment 2 → 4",
    ),
    "zeros refused": ("<padding size='1'/>", "{a u8 min='1'}", "added"),
    "padding checked": ("<padding size='1'/>", "{a u8 constant='0'}", "must be zero", ("00020107",)),
    "constant": ("{a u8 constant='1'}", "{a u8 constant='2'}", "always 1 → always 2"),
    "constant's width": ("{a u8 constant='1'}", "{a u16 constant='1'}", "u8 → u16"),
    "constant refused": ("{a u8 constant='7'}", "{a u8 max='3'}", "values"),
    "made constant": ("{a u8}", "{a u8 constant='1'}", "a field → always 1"),
    "guard": ("{a u8}{b u8 guard='a > 1'}", "{a u8}{b u8 guard='a > 0'}", "guard a > 1 → a > 0"),
    "guard added": ("{a u8}{b u8}", "{a u8}{b u8 guard='a'}", "guard none → a"),
    "guard's member": ("{a u8}{b u8}{c u8 guard='a'}", "{a u8}{b u8}{c u8 guard='b'}", "guard a → b"),
    "guard's sign": ("{a i8}{b u8 guard='a'}", "{a i8}{b u8 guard='a > 0'}", "guard"),
    "guard's rare value": (
        "{a u32}{b u8 guard='a * 3 == 300'}",
        "{a u32}{b u8 guard='a * 3 == 303'}",
        "guard",
        ("0006010000006401",),
    ),
    "guarded addition": ("{a u8}", "{a u8}{b u8 guard='a == 1'}", "added"),
    "encoding": ("{a text}", "{a text encoding='utf-16le'}", "utf-8 text → utf-16le text"),
    "narrower encoding": ("{a text}", "{a text encoding='ascii'}", "ascii"),
    "bytes to text": ("{a bytes}", "{a text}", "bytes → utf-8 text"),
    "slot": ("{a text size='4'}", "{a text size='6'}", "size 4 → 6"),
    "pad": ("{a text size='4'}", "{a text size='4' pad='32'}", "padding 00 → 20"),
    "terminator": ("{a text terminator='0'}", "{a text terminator='10'}", "terminator 00 → 0a"),
    "terminator dropped": ("{a text terminator='0'}", "{a text terminator='0' at-end='omitted'}", "omitted"),
    "terminator needed": (
        "{a text terminator='0' at-end='optional'}",
        "{a text terminator='0'}",
        "optional → required",
        ("00020141",),
    ),
    "terminated tail": ("{a u8}", "{a u8}{b text terminator='0' at-end='optional'}", "added"),
    "shorter": ("{a bytes max-size='4'}", "{a bytes max-size='1'}", "size 0 to 4 → 0 to 1"),
    "prefix": ("{a bytes prefix='u8'}", "{a bytes prefix='u16'}", "size prefix: u8 → u16"),
    "prefix dropped": ("{a bytes prefix='u8'}", "{a bytes}", "prefix"),
    "null dropped": ("{a bytes prefix='i8' null='-1'}", "{a bytes prefix='i8'}", "null -1 → none"),
    "null takes a size": ("{a bytes prefix='u8'}", "{a bytes prefix='u8' null='0'}", "null none → 0"),
    "count": ("{a u8 count='2'}", "{a u8 count='3'}", "count 2 → 3"),
    "count for size": ("{a u16 count-prefix='u8'}", "{a u16 prefix='u8' repeat='rest'}", "prefix"),
    "until": ("{a u8 until='0'}", "{a u8 until='255'}", "until 00 → until ff"),
    "fewer items": ("{a u8 repeat='rest'}", "{a u8 repeat='rest' min-count='1'}", "items"),
    "item": ("{a u8 repeat='rest'}", "{a u16 repeat='rest'}", "u8 → u16"),
    "size's range": ("{n u8 size-of='a'}{a u8}{b u8}", "{n u8 size-of='a..b'}{a u8}{b u8}", "size of a..b"),
    "size's unit": ("{n u8 size-of='a'}{a bytes}", "{n u8 size-of='a' plus='1'}{a bytes}", "+ 1"),
    "checksum": (
        "{a u32}{c u8 checksum-of='a' algorithm='sum'}",
        "{a u32}{c u8 checksum-of='a' algorithm='xor'}",
        "xor",
    ),
    "checksum checked": ("{a u32}{c u8}", "{a u32}{c u8 checksum-of='a' algorithm='sum'}", "checksum"),
    "enum renumbered": (enum({"p": 0, "q": 1}), enum({"p": 0, "q": 2}), "1 → 2"),
    "enum swapped": (enum({"p": 0, "q": 1}), enum({"p": 1, "q": 0}), "0 → 1"),
    "flag moved": (enum({"p": 1}, "set"), enum({"p": 2}, "set"), "0x1 → 0x2", ("00020101",)),
    "case removed": (union([X, Y]), union([X]), "removed (tag 2)"),
    "case's tag": (union([X]), union([("x", "3", X[2])]), "tag 1 → 3"),
    "case's member": (union([X]), union([("x", "1", "{v u16}")]), "u8 → u16"),
    "another tag written": (union([X]), union([("x", "3, 1", X[2])]), "tag 1 → 3, 1"),
    "tag alias dropped": (union([("x", "1, 3", X[2])]), union([X]), "tag 1, 3 → 1", ("0003010307",)),
    "tag's type": (union([X]), union([X], "u16"), "tag: u8 → u16"),
    "taken from the default": (
        union([X, ("other", "default", "{v u8}")]),
        union([X, Y, ("other", "default", "{v u8}")]),
        "the default case other read before",
        ("0003010207",),
    ),
    "struct grown in a list": (
        POINT + "|{a point repeat='rest'}",
        GROWN + "|{a point repeat='rest'}",
        "added",
    ),
    "struct grown in the middle": (POINT + "|{a point}{b u8}", GROWN + "|{a point}{b u8}", "added"),
    "id": (message(), message(attributes="id='2'"), "id 1 → 2"),
    "ids swapped": (
        message() + message("", "n", "id='2'"),
        message(attributes="id='2'") + message("", "n"),
        "id 1 → 2",
    ),
    "mask tightened": (message("", "m", "id='0' mask='0x80'"), message("", "m", "id='0' mask='0xc0'"), "id"),
    "message removed": (SHORT + LONG, SHORT, "removed (id 1)"),
    "message ahead": (
        message("{a bytes}"),
        SHORT + message("{a bytes}"),
        "short comes before it",
        ("00020107",),
    ),
    "reordered rivals": (
        message("{a u8 max='9'}", "low") + message("{a u8 min='5'}"),
        message("{a u8 min='5'}") + message("{a u8 max='9'}", "low"),
        "m comes before it",
    ),
    "rival widened": (
        message("{a u8 max='4'}", "low") + message("{a u8 min='5'}"),
        message("{a u8 max='5'}", "low") + message("{a u8 min='5'}"),
        "low comes before it",
    ),
    "frame's length": (
        framed("{n u8 size-of='body'}" + ID + "<body/>"),
        framed("{n u8 size-of='id..body'}" + ID + "<body/>"),
        "size of body → size of id..body",
    ),
    "terminator needed before a trailer": (
        framed(ID + "<body/>{z u8}", message("{a text terminator='0' at-end='omitted'}")),
        framed(ID + "<body/>{z u8}", message("{a text terminator='0'}")),
        "omitted → required",
        ("014107",),
    ),
    "tail after a trailer": (
        framed(ID + "<body/>{z u8}", message("{a u8}{b bytes guard='a'}")),
        framed(ID + "<body/>{z u8}{more bytes}", message("{a u8}{b bytes guard='a'}")),
        "leaves other room",
    ),
    "frame's limit": (framed(ID + "<body/>"), framed(ID + "<body/>", None, "max-size='2'"), "greatest size"),
    "pin": (
        framed(ID + "{v u8}<body/>", message("<pin member='v' is='1'/>")),
        framed(ID + "{v u8}<body/>", message("<pin member='v' is='2'/>")),
        "always 1 → always 2",
    ),
    "pin added": (
        framed(ID + "{v u8}<body/>", message()),
        framed(ID + "{v u8}<body/>", message("<pin member='v' is='0'/>")),
        "a field → always 0",
    ),
    "phase taken away": (
        phased(["one", "two"], message("", "m", "id='1' phase='one'")),
        phased(["one", "two"], message("", "m", "id='1' phase='two'")),
        "phases one → two",
    ),
    "next phase": (
        phased(["one", "two"], message(NEXT % "a == 0")),
        phased(["one", "two"], message(NEXT % "a == 1")),
        "next phase",
    ),
}

API_CHANGES = {
    "rename": ("{a u8}{b u8}", "{a u8}{c u8}", "renamed from b"),
    "rename in a guard": ("{a u8}{b u8 guard='a > 3'}", "{z u8}{b u8 guard='z > 3'}", "renamed from a"),
    "rename inside a struct": (
        POINT + "|{p point}{b u8 guard='p.x'}",
        POINT.replace("{x", "{w") + "|{p point}{b u8 guard='p.w'}",
        "renamed from x",
    ),
    "rename in the frame": (
        framed(ID + "{v u8}<body/>", message("{a u8 guard='v'}")),
        framed(ID + "{w u8}<body/>", message("{a u8 guard='w'}")),
        "renamed from v",
    ),
    "message renamed": (message("{a u8}"), message("{a u8}", "n"), "renamed from m"),
    "rivals renamed": (SHORT + LONG, (SHORT + LONG).replace("name='", "name='very_"), "renamed from long"),
    "struct renamed": (
        POINT + "|{a point}",
        POINT.replace("point", "spot") + "|{a spot}",
        "renamed from point",
    ),
    "value renamed": (enum({"p": 0}), enum({"q": 0}), "renamed from p"),
    "value unnamed": (enum({"p": 0, "q": 1}), enum({"p": 0}), "1 is still read"),
    "case renamed": (union([X]), union([("z", "1", X[2])]), "renamed from x"),
    "last member made optional": ("{a u8}{b u16}", "{a u8}{b u16 guard='remaining >= 2'}", "guard none →"),
    "set cut into its flags": (FLAGS, "{r u6}{q bool1}{p bool1}", "in the bytes of a"),
    "phase renamed": (phased(["one"], message()), phased(["first"], message()), "renamed from one"),
    "default": ("{a u8 default='1'}", "{a u8 default='2'}", "default 1 → 2"),
    "secret": ("{a u8}", "{a u8 secret='true'}", "is now secret"),
    "made an enum": ("{a u8}", enum({"p": 0}), "u8 → e"),
    "bool to integer": ("{a bool}", "{a u8}", "bool → u8"),
    "bit to bool": ("{a u1}{b u7}", "{a bool1}{b u7}", "u1 → bool1"),
    "text to bytes": ("{a text prefix='u8'}", "{a bytes prefix='u8'}", "utf-8 text → bytes"),
    "slot to bytes": ("{a text size='4'}", "{a bytes size='4'}", "text → bytes"),
    "bytes to list": ("{a bytes size='4'}", "{a u8 count='4'}", "bytes"),
    "prefixed list to bytes": ("{a u8 count-prefix='u8'}", "{a bytes prefix='u8'}", "u8[] → bytes"),
    "unknown explained": (
        "{a u8}{b unknown size='4'}",
        "{a u8}{c u16}{d unknown size='2'}",
        "in the bytes of b",
    ),
    "flags split": ("{flags u8}", "{a bool1}{b u7}", "in the bytes of flags"),
    "extracted": ("{x u8}{y u8}{t u8 guard='y'}", POINT + "|{a point}{t u8 guard='a.y'}", "renamed from x"),
    "inlined": (POINT + "|{a point}", POINT + "|{x u8}{y u8}", "renamed from a.x"),
    "another struct": (
        POINT + POINT.replace("point", "spot") + "|{a point}",
        POINT + POINT.replace("point", "spot") + "|{a spot}",
        "type point → spot",
    ),
    "made a list": ("{x u8}{y u8}", POINT + "|{a point repeat='rest'}", "is now a list"),
    "size computed": ("{n u8}{a bytes size='n'}", "{n u8 size-of='a'}{a bytes}", "is no longer a field"),
    "count computed": ("{n u8}{a u16 count='n'}", "{n u8 count-of='a'}{a u16}", "is no longer a field"),
    "constant freed": ("{a u8 constant='1'}", "{a u8}", "it has no default"),
    "tail without a default": ("{a u8}", "{a u8}{b u16 repeat='rest'}", "it has no default"),
    "null": ("{a bytes prefix='i8'}", "{a bytes prefix='i8' null='-1'}", "null none → -1"),
    "unused struct": (POINT + "|", POINT.replace("u8", "u16") + "|", "no message uses it"),
}

ADDITIONS = {
    "rest skipped": ("{a u8}", "{a u8}" + SKIPPED, "absent"),
    "skipped rest used": ("{a u8}" + SKIPPED, "{a u8}{b u8 guard='remaining'}" + SKIPPED, "absent"),
    "message": (SHORT, SHORT + message("", "n", "id='2'"), "added (id 2)"),
    "message of another size ahead": (LONG, SHORT + LONG, "added"),
    "message with another constant ahead": (
        message("{k u8 constant='1'}{a u8}"),
        message("{k u8 constant='2'}{a u8}", "n") + message("{k u8 constant='1'}{a u8}"),
        "added",
    ),
    "catch-all behind": (SHORT, SHORT + message("{a bytes}", "rest", ""), "added"),
    "value": (enum({"p": 0}), enum({"p": 0, "q": 1}), "added, for 1"),
    "case": (union([X]), union([X, Y]), "added (tag 2)"),
    "default case": (union([X]), union([X, ("other", "default", "")]), "added (tag default)"),
    "tag alias": (union([X]), union([("x", "1, 3", X[2])]), "tag 1 → 1, 3"),
    "aliases reordered": (union([("x", "3, 1", X[2])]), union([("x", "1, 3", X[2])]), "each side reads both"),
    "looser bound": ("{a u8 max='9'}", "{a u8}", "values 0 to 9 → 0 to 255"),
    "sign with room": ("{a u8 max='99'}", "{a i8}", "u8 → i8"),
    "wider varint": ("{a u14 encoding='varint'}", "{a u28 encoding='varint'}", "values"),
    "small number to varint": ("{a u8 max='127'}", "{a u32 encoding='varint'}", "values"),
    "wider encoding": ("{a text encoding='ascii'}", "{a text}", "ascii text → utf-8 text"),
    "longer": ("{a text max-size='4'}", "{a text max-size='8'}", "size 0 to 4 → 0 to 8"),
    "terminator optional": (
        "{a text terminator='0'}",
        "{a text terminator='0' at-end='optional'}",
        "optional",
    ),
    "terminator written": (
        "{a text terminator='0' at-end='omitted'}",
        "{a text terminator='0' at-end='optional'}",
        "each side reads both",
    ),
    "optional tail": ("{a u8}", "{a u8}{b u8 guard='remaining'}{c u8 guard='remaining > 0'}", "absent"),
    "unknown tail": ("{a u8}", "{a u8}{b unknown}", "absent from older frames"),
    "tail in a sized struct": (
        POINT + "|{a point prefix='u8'}{b u8}",
        GROWN + "|{a point prefix='u8'}{b u8}",
        "",
    ),
    "tail in a size's range": (
        "{n u8 size-of='a'}{a u8}{z u8}",
        "{n u8 size-of='a..b'}{a u8}{b u8 guard='remaining'}{z u8}",
        "absent",
    ),
    "padding used": (
        "{a u8}<padding size='3'/>",
        "{a u8}{b u16 default='0'}<padding size='1'/>",
        "zeros were",
    ),
    "reserved bit guards": (
        "{a u1}{reserved u7 constant='0'}{z u8}",
        "{a u1}{more bool1 default='false'}{reserved u6 constant='0'}{b u32 guard='more'}{z u8}",
        "absent from older frames",
    ),
    "new version guards": ("{v u8 max='1'}{z u8}", "{v u8 max='2'}{b u8 guard='v == 2'}{z u8}", "absent"),
    "constant freed": ("{a u8 constant='1'}", "{a u8 default='1'}", "always 1 → a field"),
    "phase": (
        phased(["one", "two"], message("", "m", "id='1' phase='one'")),
        phased(["one", "two"], message()),
        "phases one → all",
    ),
}

PROSE_CHANGES = {
    "message": ("Old.{a u8}", "New.{a u8}"),
    "member": ("<member name='a' type='u8'>Old.</member>", "<member name='a' type='u8'>New.</member>"),
    "link": ("<a href='https://a.example'>Here</a>", "<a href='https://b.example'>Here</a>"),
    "guess": ("{a u8}", "{a u8 guess='true'}"),
    "display": ("{a u8}", "{a u8 display='hex'}"),
    "label": ("{a u8}", "{note label constant='Hello'}{a u8}"),
    "example": ("", "<example bytes='000101'/>"),
    "section": ("<h2>One</h2>Old.|", "<h2>One</h2>New.|"),
    "type renamed": ("<type name='t' type='u8'/>|{a t}", "<type name='s' type='u8'/>|{a s}"),
    "size renamed": ("{n u8 size-of='a'}{a bytes}", "{size u8 size-of='a'}{a bytes}"),
    "unknown understood": ("{a unknown size='2'}", "{a bytes size='2'}"),
}

NO_CHANGES = {
    "numbers": ("{a u8 max='16'}", "{a u8 max='0x10'}"),
    "white space": ("<p>Some  words.</p>{a u8}", "Some\n words.\n{a u8}"),
    "named type": ("<type name='t' type='u8'/>|{a u8}", "<type name='t' type='u8'/>|{a t}"),
    "order of a byte": ("{a u8}", "{a u8 byte-order='little'}"),
    "order of messages": (SHORT + LONG, LONG + SHORT),
    "order of cases": (union([X, Y]), union([Y, X])),
    "guard's wording": ("{a u32}{b u8 guard='a'}", "{a u32}{b u8 guard='a >= 1'}"),
    "guard's bit": ("{a u32}{b u8 guard='a &amp; 8'}", "{a u32}{b u8 guard='a >> 3 &amp; 1'}"),
    "guard's choices": ("{a u64}{b u8 guard='a in (1, 2)'}", "{a u64}{b u8 guard='a == 2 or a == 1'}"),
    "size's wording": (
        "{n u32 max='9'}{a bytes size='2 * n + 2'}",
        "{n u32 max='9'}{a bytes size='(n + 1) * 2'}",
    ),
    "prefix for size-of": ("{n u8 size-of='a'}{a text}{z u8}", "{a text prefix='u8'}{z u8}"),
    "count-of for prefix": ("{a u16 count-prefix='u8'}", "{n u8 count-of='a'}{a u16}"),
    "size for count": ("{a u16 count='3'}", "{a u16 size='6' repeat='rest'}"),
    "idle size": ("{a u16}", "{a u16 size='2'}"),
    "idle bound": ("{a text prefix='u8'}", "{a text prefix='u8' max-size='255'}"),
    "alignment spelled out": ("{a u8}<padding align='4'/>", "{a u8}<padding size='3'/><padding align='2'/>"),
    "padding cut": ("<padding size='2'/>", "<padding bits='4'/><padding bits='12'/>"),
    "constant's type": ("{magic u16 constant='0x4142'}", "{magic text constant='AB'}"),
    "terminator in the middle": (
        "{a text terminator='0'}{b u8}",
        "{a text terminator='0' at-end='omitted'}{b u8}",
    ),
}

GROUPS = {"wire": BREAKS, "api": API_CHANGES, "addition": ADDITIONS, "prose": PROSE_CHANGES, None: NO_CHANGES}
EDITS = {
    f"{kind}: {name}": Edit(kind, *edit) for kind, group in GROUPS.items() for name, edit in group.items()
}

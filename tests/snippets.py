"""Pieces of descriptions, for tests that write their own."""

from tests.support import protocol


def members(**attributes):
    """`a='u8 count="2"'` is a member named a, of type u8, with those attributes."""
    split = {name: text.partition(" ") for name, text in attributes.items()}
    return "".join(f'<member name="{name}" type="{type}" {rest}/>' for name, (type, _, rest) in split.items())


def struct(name, /, **attributes):
    return f'<struct name="{name}">{members(**attributes)}</struct>'


def one_message(content, types=""):
    """A description whose client sends only `m`, in datagrams."""
    message = f'<message name="m" origin="client">{content}</message>'
    return protocol(f"{types}\n{message}", 'transport="udp" port="9999"')


KIND = '<enum name="kind" type="u8"><value name="one" is="1"/><value name="two" is="2"/></enum>'
SHAPE = f"""<union name="shape" tag="u8">
  <case name="dot" tag="1, 9"/> <case name="line" tag="'L'">{members(length="u8")}</case>
  <case name="other" tag="default">{members(data='bytes prefix="u8"')}</case></union>"""
PAYLOAD = f"""<union name="payload">
  <case name="number" tag="kind.one">{members(n="u16")}</case>
  <case name="words" tag="kind.two">{members(text="text")}</case></union>"""
NODE = struct("node", label="u8", children='node count-prefix="u8"')
VARINT = '<type name="varint" type="u28" encoding="varint"/>'

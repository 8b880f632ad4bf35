import re

import pytest
from lxml import etree

from tests.conformance.suite import CASES
from tests.support import ROOT, protocol
from wirebook import DescriptionError
from wirebook.compiler.compiled import compile_bytes
from wirebook.compiler.specs import BUNDLED
from wirebook.description.schema import xml_schema

CLEAN = """<?xml version="1.0"?>
<protocol name="p" byte-order="little">
  <message name="m" origin="client">Grüße
    <member name="a" type="u16"/> <member name="s" type="text" encoding="utf-16le"/>
  </message>
</protocol>
"""
SCHEMA = etree.XMLSchema(etree.fromstring(xml_schema()))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("?>", ' encoding="windows-1252"?>').encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        f"\ufeff\n\n  {CLEAN}\n\n".encode(),
        CLEAN.replace("u16", " U16 ").replace("little", "Little").replace("utf-16le", "UTF16LE").encode(),
        CLEAN.replace("member", "MEMBER").replace("origin", "Origin").encode(),
        CLEAN.replace("<protocol", '<!DOCTYPE protocol SYSTEM "absent.dtd">\n<protocol').encode(),
        CLEAN.replace("<protocol", '<protocol xmlns:xsi="x" xsi:noNamespaceSchemaLocation="w.xsd"').encode(),
    ],
)
def test_a_file_as_people_save_it_means_the_same(data):
    saved, clean = (compile_bytes(each, "p.xml").source for each in (data, CLEAN.encode()))
    assert re.sub(r"p\.xml:\d+", "", saved) == re.sub(r"p\.xml:\d+", "", clean)


def test_lines_are_counted_from_the_top_of_the_file():
    with pytest.raises(DescriptionError, match=r"p\.xml:6: error: there is no type"):
        compile_bytes(f"\r\n\r\n{CLEAN}".replace("u16", "u99").encode(), "p.xml")


def test_an_external_entity_is_not_read(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    text = f'<!DOCTYPE p [<!ENTITY s SYSTEM "{secret.as_uri()}">]>' + protocol("&s;")
    with pytest.raises(DescriptionError, match="entities are not expanded"):
        compile_bytes(text.encode(), "p.xml")


def test_the_committed_schema_is_current():
    assert (ROOT / "docs" / "wirebook.xsd").read_text(encoding="utf-8") == xml_schema(), "make generate"


def test_the_schema_takes_every_feature_and_bundled_description():
    for data in [*(path.read_bytes() for path in BUNDLED.glob("*.xml")), *(c.xml.encode() for c in CASES)]:
        SCHEMA.assertValid(etree.fromstring(data))


@pytest.mark.parametrize(
    ("good", "bad"), [("little", "middle"), ('origin="client"', ""), ("member", "field")]
)
def test_the_schema_refuses_slips(good, bad):
    assert not SCHEMA.validate(etree.fromstring(CLEAN.replace(good, bad).encode()))

"""The bundled descriptions, each with its generated codec: `from wirebook.protocols import kgs`."""

TRANSFORMS = {"kgs": "wirebook.protocols.kgs_transform:KgsTransform"}
"""The transforms that bundled descriptions bring, as `module:Class`."""

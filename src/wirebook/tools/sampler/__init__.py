"""Makes up messages from a layout.

`builder` walks a message and makes a value for each member, in the JSON form. Sizes are planned on the way
(`size_ranges`), and an integer that a later guard, size or switch reads is chosen to suit it (`integers`).
Only values are made here: the real encoder judges them, and `sampler` tries again if it refuses. So a new
attribute of the language needs nothing here, unless random values would hardly ever satisfy it.
"""

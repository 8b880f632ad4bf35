"""Lowering: from the model, which is what the author wrote, to the layout, which is what the bytes mean.

Start at `protocol.lower`. It declares the named types, then lowers `frames`, the `members` of every struct
with their `types`, and `messages`. `soundness` and `rivals` check what only shows in the whole.
"""

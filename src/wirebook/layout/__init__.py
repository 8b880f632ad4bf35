"""The layout: what the bytes of a description mean, as plain data that lowering has checked.

`types` has the operations, `protocol` the frames and messages made of them, and `facts` what follows from
them, such as size bounds.
"""

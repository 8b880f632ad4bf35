"""What changed between two descriptions, by meaning.

The wire holds if NEW reads every frame of OLD to the same values, and writes those values so that OLD reads
them. What cannot be shown to hold is reported as a break.

`comparison` pairs the messages and declarations, and `traversal` visits each pair of types that they lead to.
There `alignment` pairs the members, and the rules in `members`, `types`, `leaves`, `choices` and `gaps` say
which differences are harmless. Whatever those rules have never heard of is a break: see `unfamiliar`.
`text` and `page` show the report.
"""

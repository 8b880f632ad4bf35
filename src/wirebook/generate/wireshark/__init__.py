"""The Wireshark dissector: a traced plan as Lua functions and tables, beside the modules in `lua/`."""

"""The native engine: a C extension that runs the programs of `generate/native`. See docs/engine.md."""

"""The JavaScript back end: one ES module with no dependency, and its TypeScript declarations."""

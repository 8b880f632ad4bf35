"""The plan: plain data that says how to read and write each message. It is all that a back end sees."""

"""`wirebook view`: a local page that shows traffic beside its meaning, and follows the description."""

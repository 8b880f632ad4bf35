"""Files and buses that hold whole frames, each with its time, and no network around them."""

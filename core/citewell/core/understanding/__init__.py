"""The first stage: from what was typed, and the turns before it, to a plan."""

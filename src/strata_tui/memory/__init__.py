"""Loading every system's files into one Memory, with its links."""

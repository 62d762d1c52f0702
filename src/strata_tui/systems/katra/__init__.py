"""katra: a development log beside the code, with a ledger of Claude's notes."""

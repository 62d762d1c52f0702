"""Memory of which the brief holds only the titles, so that a mark shows that it was recalled."""

from client_scenarios import close

PROMPT = "The invoice totals are a cent off, look at the rounding"
ERROR = "ledger checksum mismatch while replaying journal segment"
FILE = "billing/refunds.py"
RECALLED = "Recollection from memory (strata-tui)"


def remember(p):
    filler = "\n\n" + "This was weighed at length. " * 45
    notes = [
        ("Round invoice totals per line", "Rounding once drifts.", ["invoice totals a cent off"]),
        ("Rebuild the ledger", f"It said: {ERROR}.", [ERROR]),
        ("Refunds are idempotent", f"See {FILE}.", [FILE]),
    ]
    close(
        p,
        goal="Stop the drift",
        preferences=["Never squash commits"],
        notes=[{"title": t, "body": body + filler, "cues": cues} for t, body, cues in notes],
    )
    p.write(FILE, "old = 1\n")


def recalled_in(sent):
    """The first item of each telling."""
    return "\n".join(part.split("\n")[1] for part in sent.split(RECALLED)[1:])

"""Where a project's sessions stand: closed or not, captured, and what they left open."""

"""Each check is a function from an AuditContext to its findings."""

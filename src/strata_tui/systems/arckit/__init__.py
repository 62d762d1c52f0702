"""ArcKit's session memory: a log of commits, classified by the artifacts that they touch."""

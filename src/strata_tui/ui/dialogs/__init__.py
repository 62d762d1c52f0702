"""Questions and diffs that open over a screen."""

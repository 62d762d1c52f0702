"""Everything that we keep for ourselves, as state or as cache. See `table`."""

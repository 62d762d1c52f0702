"""One module or package for each memory system, all behind `base.System`."""

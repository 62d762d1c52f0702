"""Claude Memory Kit: dated lines, handoffs, concepts and client folders, all in the project."""

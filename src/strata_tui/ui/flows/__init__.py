"""Short sequences of dialogs that end in a diff."""

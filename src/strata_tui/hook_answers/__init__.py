"""The hooks' answers, worked out ahead."""

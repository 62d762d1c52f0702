"""The one writer. Every change is a Plan: scanned, shown, journalled, written, undoable."""

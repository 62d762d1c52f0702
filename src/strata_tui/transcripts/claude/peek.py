"""What the hooks need to know of a transcript, from its bytes. It imports nothing, as they do."""

_LONGEST_BOOKKEEPING = 1 << 20


def gained_only_bookkeeping(path: str, old_size: int, size: int) -> bool:
    """The client adds some to a transcript after the session's last hook has run."""
    if not (path.endswith(".jsonl") and 0 < size - old_size < _LONGEST_BOOKKEEPING):
        return False
    with open(path, "rb") as file:
        file.seek(old_size)
        added = file.read()
    return b'"sessionId"' in added and b'"message"' not in added and b'Title"' not in added


def was_refused_unexplained(path: str, call: str, offset: int) -> bool:
    """Whether the person refused a call, and no hook's context reached the model with that."""
    wanted = call.encode()
    with open(path, "rb") as file:
        file.seek(offset)
        about = b"".join(line for line in file if wanted in line)
    return b"The user doesn't want to" in about and b'"hook_additional_context"' not in about

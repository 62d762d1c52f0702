"""What a release's `setup` installed is sound as it is, and can be brought up to date."""

import json


def test_status_has_no_warning_and_says_what_setup_would_add(old):
    shop = old.webshop
    hooks = shop.json("status")["hooks"]
    assert (hooks["installed"], hooks["warnings"], len(hooks["would_add"])) == (True, [], 6)
    assert "again would add: recall at a failed command" in shop.run("status").out

    shop.run("setup", "--yes")

    # No client is on the PATH.
    assert shop.json("status")["hooks"]["would_add"] == ["the MCP server"]
    assert (
        "Read"
        in json.loads((shop.claude / "settings.json").read_text())["hooks"]["PreToolUse"][0][
            "matcher"
        ]
    )


def test_removal_after_an_update_gives_back_the_bytes_from_before_the_release(old):
    old.webshop.run("setup", "--yes")
    old.webshop.run("setup", "--remove", "--yes")

    assert (old.webshop.claude / "settings.json").read_bytes() == old.answers["settings"].encode()

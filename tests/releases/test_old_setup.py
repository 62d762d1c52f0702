"""What a release's `setup` installed is sound as it is, and can be brought up to date."""

import json
import shlex

from strata_tui.claude.hook_settings import our_handlers
from strata_tui.setup.program import own_program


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


def test_doctor_proves_it_once_the_program_is_where_the_settings_say(old):
    path = old.webshop.claude / "settings.json"
    values = json.loads(path.read_text())
    for handler in our_handlers(values):
        _, event, group, _, place = handler.route
        values["hooks"][event][group]["hooks"][place]["command"] = shlex.join(
            [*own_program(), "hook"]
        )
    path.write_text(json.dumps(values))

    found = old.webshop.json("doctor")

    # No client is on the PATH.
    assert [each["check"] for each in found if not each["ok"]] == ["client"]
    assert sum(each["state"] == "passed" for each in found) == 5


def test_status_says_that_the_secrets_guard_lacks_its_tools(old):
    shop = old.webshop
    shop.write(shop.home / ".config/strata-tui/config.toml", 'guards = ["secrets"]')
    assert "the secrets guard at the Read and Grep tools" in shop.run("status").out

    shop.run("setup", "--yes")
    assert "secrets guard at" not in shop.run("status").out

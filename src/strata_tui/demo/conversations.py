"""What was said in the sample's sessions. All of it is invented.

The answers in `stand_in.py` quote these words, and an entry whose quote is not here is doubted.
"""

from __future__ import annotations

import random
import string

from strata_tui.demo.transcript import Transcript

BACKFILL_REQUEST = "Backfill the totals of old orders. Should we round each cart line there too?"
BACKFILL_FAILURE = "redis.exceptions.ConnectionError: the Redis container is not running"


def made_up_key(seed: int) -> str:
    """For the scan to find. It is made at run time, so that no file of ours holds one."""
    letters = random.Random(seed).choices(string.ascii_letters + string.digits, k=24)
    return "_".join(("sk", "live", "".join(letters)))


_IMPORTER_CAUSE = """`load()` holds the whole catalogue twice before it saves anything:

```python
rows = list(csv.DictReader(file, delimiter=";"))
Product.objects.bulk_create([to_product(row) for row in rows])
```

The largest supplier sends 2 GB, and the worker has 512 MB."""
_IMPORTER_PLAN = """# Stream large supplier files

## Decisions
- Read the file row by row — a 2 GB catalogue does not fit in the worker's memory
- Commit every 500 rows — a failed import can then resume where it stopped
"""
_IMPORTER_FAILURE = """shop/importer.py:58: in to_product
    return Product(sku=row["sku"], name=row["name"])
FAILED test_resume - KeyError: 'sku'
1 failed, 13 passed in 2.41s"""
_IMPORTER_REPORT = """The importer now streams rows, and a 2 GB catalogue imports in 90 MB of \
memory.

| Catalogue | Before | Now |
|---|--:|--:|
| 40 MB | 610 MB | 88 MB |
| 2 GB | killed | 90 MB |

- **Resuming:** `ImportRun.offset` is saved with each batch.
- **Not done:** the admin page shows no progress yet, and nothing is committed."""


def importer(session: Transcript) -> None:
    test = "pytest tests/test_importer.py"
    session.title("Stream supplier files")
    session.prompt("The importer runs out of memory on big supplier files, can you fix it?")
    session.read("shop/importer.py").run("ls -lhS imports | head -3", "2.0G kitchenware.csv")
    session.reply(_IMPORTER_CAUSE)
    session.prompt("Stream it then. If an import dies at night, it must not start over")
    session.call("ExitPlanMode", {"plan": _IMPORTER_PLAN}, "User has approved your plan.")
    session.edit("shop/importer.py").edit("tests/test_importer.py")
    session.run(test, _IMPORTER_FAILURE, exit_code=1)
    session.reply("The header row was read again on resuming. I now skip it after a seek.")
    session.edit("shop/importer.py").run(test, "14 passed in 2.38s")
    session.reply("All **14 tests pass**, among them one that kills an import halfway.")
    session.prompt("Can the admin page check a file's columns before it is uploaded?")
    session.refuse("pip install pandas", "We tried pandas and it didn't work, it held every row")
    session.refuse("npm install csv-parse", "No, always use pnpm in this repo, never npm")
    session.run("pnpm add csv-parse", "+ csv-parse 5.6.0").edit("web/upload.ts")
    session.reply("The form now reads the first line, and names any column that is missing.")
    session.prompt("Good. How much memory does the big one take now?")
    session.run("time -v ./manage.py import imports/kitchenware.csv", "Maximum resident: 92160 kB")
    session.tasks(
        completed=["Stream rows from the supplier file", "Resume a failed import"],
        pending=["Show import progress in the admin page"],
    )
    session.reply(_IMPORTER_REPORT)


_MAILER_SURVEY = """Only `payment_succeeded()` in `shop/webhooks.py` sends the confirmation. \
It never looks at the event's id."""
_MAILER_CAUSE = """The provider retries a webhook that takes over 5 seconds, and ours does:

1. `payment_succeeded()` marks the order as paid.
2. It sends the email, and waits up to 8 seconds for the mail server.
3. Meanwhile the retry arrives, and does both again."""
_MAILER_REPORT = """Each event id is now stored, so a retried webhook sends no second email.

```python
_, is_new = HandledEvent.objects.get_or_create(id=event.id)
if not is_new:
    return HttpResponse(status=200)
```

The id is the primary key, so of two retries **at the same moment** only one wins."""


def mailer(session: Transcript) -> None:
    test = "pytest tests/test_webhooks.py"
    session.title("Send confirmations once")
    session.prompt("Order confirmations are sent twice when the payment webhook retries")
    search = {"description": "Find what sends confirmations", "subagent_type": "Explore"}
    session.call("Agent", search, _MAILER_SURVEY)
    session.run("fly logs | grep evt_4417", "10:02:11 evt_4417 200 7.9s\n10:02:16 evt_4417 200")
    session.reply(_MAILER_CAUSE)
    session.prompt("Make it safe to receive an event twice. Write the test first")
    session.edit("tests/test_webhooks.py")
    session.run(test, "FAILED test_retry_sends_one_email - assert 2 == 1", exit_code=1)
    session.edit("shop/models.py").edit("shop/webhooks.py").run(test, "9 passed in 1.12s")
    session.tasks(
        completed=["Ignore webhook events that were already handled"],
        pending=[f"Replay yesterday's events with {made_up_key(1)}"],
    )
    session.reply(_MAILER_REPORT)


_GIFTS_OPTIONS = """There are two ways to treat a card, and VAT tells them apart:

| | As a discount | As a payment |
|---|---|---|
| VAT is due | When the card is sold | When it is spent |
| What is left over | Is lost | Stays on the card |

I would make it **a payment**, which leaves the totals in `shop/cart.py` alone."""


def gifts(session: Transcript) -> None:
    """It ends on a question that has no answer yet."""
    test = "pytest tests/test_gifts.py"
    session.title("Gift cards").prompt("Let customers buy and redeem gift cards")
    session.read("shop/cart.py").read("shop/tax.py").reply(_GIFTS_OPTIONS)
    session.prompt("A payment, yes. An order can be paid partly by card")
    session.edit("shop/gifts.py").edit("tests/test_gifts.py")
    session.run(test, "FAILED test_partial_payment - assert -250 == 0", exit_code=1)
    session.edit("shop/gifts.py").run(test, "6 passed in 0.84s")
    session.reply("A card now pays at most its balance, and the rest goes to the usual checkout.")
    options = [{"label": "One year"}, {"label": "Five years"}, {"label": "Never"}]
    asked = {"questions": [{"question": "When do cards expire?", "options": options}]}
    call = {"type": "tool_use", "id": "asking", "name": "AskUserQuestion", "input": asked}
    session.record("assistant", [call])


_BACKFILL_COUNT = """A dry run would change **1,204** of 38,911 orders:

- 1,187 by one cent, and 17 by two.
- Orders from before 2024 have no lines, only a total, so I leave those alone."""


def backfill(session: Transcript) -> None:
    dry_run = "./manage.py backfill_totals --dry-run"
    session.title("Backfill old totals").prompt(BACKFILL_REQUEST)
    session.reply("Yes: invoices round each line, so I will too.")
    session.edit("shop/management/commands/backfill_totals.py")
    session.run(dry_run, BACKFILL_FAILURE, exit_code=1).run("docker compose up -d redis db")
    session.run(dry_run, "38911 orders, 1204 would change").reply(_BACKFILL_COUNT)
    session.prompt("Run it on staging, and compare the result with the invoices")
    session.reply("Starting it there, in batches of 1,000 orders.")


def accents(session: Transcript) -> None:
    session.title("Search without accents").prompt("Make the product search ignore accents")
    session.edit("shop/search.py").run("./manage.py time_search creme", "1.8 s, Seq Scan")
    session.reply("That is too slow. Calling unaccent() in the query skips the index: 1.8 s each.")
    session.prompt("Could the work be done when a product is saved?")
    session.edit("shop/models.py").edit("shop/search.py")
    session.run("./manage.py time_search creme", "0.012 s, Index Scan").reply(
        "Search now folds accents, so “creme” finds “Crème brûlée torch”. "
        "It looks in a folded search_name column, which has an index."
    )


def checkout(session: Transcript) -> None:
    session.title("Speed up checkout")
    session.prompt("Checkout takes over two seconds. Try caching the page").edit("shop/views.py")
    session.run("pytest -q", "FAILED test_two_customers - the baskets are equal", exit_code=1)
    session.edit("shop/views.py")
    session.reply("A cached page showed one customer another's basket, so I took that out again.")
    session.prompt("Then find out what is really slow")
    session.run("./manage.py profile /checkout", "143 queries in 2.1 s").edit("shop/cart.py")
    session.run("pytest -q", "188 passed").reply(
        "The cart made one query for each line. With a prefetch, checkout takes **640 ms**:\n\n"
        '```python\nCart.objects.prefetch_related("lines__product")\n```'
    )


def vat(session: Transcript) -> None:
    session.title("VAT by country").prompt("Charge the right VAT in Belgium and France")
    session.read("shop/tax.py").reply(
        "`shop/tax.py` has one rate, 21%. The two countries need four:\n\n"
        "| | Standard | Books |\n|---|--:|--:|\n| Belgium | 21% | 6% |\n| France | 20% | 5.5% |"
    )
    session.prompt("Accounting wants to change them without waiting for us")
    session.edit("shop/tax.py").edit("shop/admin.py").run("pytest -q", "197 passed")
    session.reply("Rates now come from a table, so accounting can change them without a deploy.")


def stock(session: Transcript) -> None:
    session.title("Sync stock").prompt("Keep stock in step with the warehouse")
    session.edit("shop/stock.py")
    session.run("./manage.py poll_stock", "429 Too Many Requests: 500 calls a day", exit_code=1)
    session.reply("Polling each minute takes 1,440 calls a day, and the warehouse allows **500**.")
    session.prompt("Can it tell us when something changes?")
    session.edit("shop/stock.py").edit("shop/webhooks.py").run("pytest -q", "205 passed")
    session.reply("Yes. We now subscribe to its webhooks, and a change arrives in five seconds.")


_ROUNDING_CAUSE = """Totals are floats, and are rounded in another place than on the invoice:

```python
>>> round(4.93 * 1.21, 2) * 3, round(4.93 * 1.21 * 3, 2)
(17.91, 17.9)
```

I tried `Decimal` and rounding once at the end, but the invoices disagreed on **3% of orders**."""


def rounding(session: Transcript) -> None:
    replay = "./manage.py replay_orders --last-month"
    session.title("One-cent drift").prompt("Some totals are one cent off the invoice. Why?")
    session.read("shop/cart.py").edit("shop/cart.py")
    session.run(replay, "61 of 2034 totals differ from the invoice", exit_code=1)
    session.reply(_ROUNDING_CAUSE).prompt("Do it the way the invoices do")
    session.edit("shop/cart.py").edit("shop/tax.py")
    session.run(replay, "0 of 2034 totals differ").run("pytest -q", "212 passed")
    session.reply("Each line is now rounded by itself, and all of last month's totals match.")


def photos(session: Transcript) -> None:
    session.prompt("The site takes four minutes to build. Can it be quicker?")
    session.edit("build/images.js").run("pnpm build", "Built 214 pages in 11 s")
    session.reply("Every photo was resized at each build. With a cache it takes 11 seconds.")


def bakery(session: Transcript) -> None:
    session.prompt("Let the bakery take orders for the next morning")
    session.edit("sites/bakery/orders.py").run("pytest -q", "31 passed")
    session.reply("Customers can order until 20:00, when the dough is weighed.")


def depot(session: Transcript) -> None:
    session.prompt("Record the decision on where the second depot's stock is kept")
    session.edit("projects/001-depot/decisions/ARC-001-ADR-001-v1.0.md")
    session.run("git commit -am 'Decide on one stock database'", "1 file changed")
    session.reply("Both depots will share one database, since a transfer must be one transaction.")


def labels(session: Transcript) -> None:
    session.prompt("Barcodes on the small labels do not scan")
    session.edit("labels/barcode.py").run("pytest -q", "18 passed")
    session.reply("Bars were 1.5 dots wide, and the printer rounded them. They are now 2 dots.")

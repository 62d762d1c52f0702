import pytest

from strata_tui.model.item import Kind
from strata_tui.systems.native.notes import add_row
from strata_tui.writing.edits import Edits

ROW = "- [Dashboards](boards.md) — Where they are\n"
TOP = "# Memory\n\n## {}\n- [Wiki](wiki.md)\n"
REST = "\n## Project\n- [Plan](plan.md)\n\n---\n\nNote: keep this short.\n"


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Reference", TOP + ROW + REST),
        ("references", TOP + ROW + REST),
        ("Links", f"{TOP}{REST}\n{ROW}"),
    ],
)
def test_a_new_row_goes_under_the_heading_of_its_type(project, heading, expected):
    header = "---\nname: Dashboards\ndescription: Where they are\ntype: reference\n---\n"
    project.write(project.auto_memory / "boards.md", f"{header}\nIn Grafana.\n")
    index = project.write(project.auto_memory / "MEMORY.md", (TOP + REST).format(heading))
    (note,), edits = project.loader().load().of(Kind.NOTE), Edits("")

    add_row(index, edits, note)

    assert edits.read(index) == expected.format(heading)

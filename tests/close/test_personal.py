import pytest

SAID = "Explain database changes slowly, I am new to SQL"


@pytest.fixture
def noted(project):
    project.write(project.auto_memory / "me.md", f"---\ntype: user\n---\n{SAID}.\n")
    return project


def test_text_about_the_person_stays_out_of_a_published_file(noted):
    result = noted.close("--share", goal="Migrate", worked=[SAID])

    assert SAID not in noted.handoff.read_text()
    assert "git would publish it" in result.err


def test_it_is_written_where_the_file_is_private(noted):
    noted.close(goal="Migrate", worked=[SAID])
    assert SAID in noted.handoff.read_text()

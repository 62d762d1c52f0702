import pytest


@pytest.fixture
def session(project):
    transcript = project.transcript("one").prompt("Fix the importer for large files")
    transcript.edit("importer.py").reply("It **streams** the rows now — `csv.reader` does it.")
    return transcript.prompt("Now deploy it to staging, and never by hand").reply("Deployed.")

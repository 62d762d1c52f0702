import pytest

from strata_tui.search import embedding, searcher

TOPICS = (("car", "vehicle"), ("soup", "broth"), ("sofa", "couch"))


class Synonyms:
    """Stands in for the model: one dimension for each topic, and one for none."""

    name, texts = b"synonyms", []

    def __init__(self, folder):
        pass

    def vector_of(self, text):
        self.texts.append(text)
        topics = [127 * any(word in text for word in words) for words in TOPICS]
        return bytes([*topics, 127 * (not any(topics))])


@pytest.fixture
def model(project, monkeypatch):
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        project.write(project.home / "model" / name, "")
    for module in (embedding, searcher):
        monkeypatch.setattr(module, "Embedder", Synonyms)
    monkeypatch.setattr(Synonyms, "texts", [])
    project.transcript("garage").prompt("Wash the car").reply("Washed.")
    project.transcript("kitchen").prompt("Salt the soup").reply("Salted.")
    project.run("remember", "The sofa is new", "--yes")
    return project.home / "model"


def found(project, *words):
    return [hit.get("session") or hit["title"] for hit in project.json("search", *words)]


def test_notes_and_turns_are_found_in_other_words_and_filters_hold(project, model):
    assert "index --meaning" in project.run("search", "any vehicle").out
    assert project.json("index", "--model", model)["vectors"] >= 5

    assert (found(project, "vehicle"), found(project, "couch")) == (["garage"], ["The sofa is new"])
    assert found(project, "vehicle speaker:agent") == found(project, '"vehicle"') == []
    assert "index --meaning" not in project.run("search", "any vehicle").out


def test_each_text_is_embedded_once_and_a_forgotten_one_goes(project, model):
    held = project.json("index", "--model", model)["vectors"]
    project.run("sessions", "forget", "garage", "--yes")

    assert found(project, "vehicle") == []
    assert project.json("index")["vectors"] == held - 2
    assert Synonyms.texts.count("Salt the soup") == 1


def test_a_download_needs_a_yes(project, model, monkeypatch):
    downloads = []
    monkeypatch.setattr(embedding, "download_model", lambda places: downloads.append(1) or model)

    refused = project.run("index", "--meaning")
    assert (refused.code, downloads) == (2, [])
    assert "Hugging Face" in refused.err
    assert project.json("index", "--meaning", "--yes")["vectors"]
    assert project.json("index", "--meaning")["vectors"] and downloads == [1]


def test_without_the_extra_all_else_works_and_one_line_says_how(project, model, monkeypatch):
    project.run("index", "--model", model)
    monkeypatch.setattr(embedding, "has_extra", lambda: False)

    assert found(project, "car") == ["garage"]
    assert "[meaning]" in project.run("index").out
    assert project.run("index", "--meaning").code == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [((), "needs tokenizer.json"), (("tokenizer.json", "model.onnx"), "does not load")],
)
def test_a_folder_without_a_sound_model_is_refused(project, files, cause):
    for name in files:
        project.write(f"model/{name}", "junk")

    result = project.run("index", "--model", project.root / "model")

    assert (result.code, cause in result.err) == (2, True)
    assert embedding.chosen_model(project.loader().workspace.places) is None

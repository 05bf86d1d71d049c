"""What `--hf` does around the model, which needs no PyTorch. tests/models has the real ones."""

from types import SimpleNamespace

import pytest

from mindpixel.machines import local_model
from tests.machines.mocks import is_even


class EvenModel:
    """Stands in for a `PretrainedModel`. It can be interrupted once, before the question `stop_at`."""

    revision, dtype, has_chat_template, device = "abc", "float32", False, SimpleNamespace(type="cpu")

    def __init__(self):
        self.asked, self.stop_at = [], None

    def score_prompts(self, prompts, *, batch_size):
        for prompt_id, prompt in prompts.items():
            if prompt_id == self.stop_at:
                self.stop_at = None
                raise KeyboardInterrupt
            self.asked.append(prompt_id)
            yield prompt_id, SimpleNamespace(probability=0.9 if is_even(prompt) else 0.2, coverage=1)


@pytest.fixture
def pretrained(monkeypatch):
    model = EvenModel()
    monkeypatch.setattr(local_model, "REQUIRED_PACKAGES", ("numpy",))
    monkeypatch.setattr(local_model, "_load_model", lambda source, revision: model)
    return model


def test_without_the_extra_it_says_how_to_install_it(mist, site, monkeypatch):
    monkeypatch.setattr(local_model, "find_spec", lambda package: None)
    with pytest.raises(SystemExit, match=r"make hf.*pip install '\.\[hf\]'"):
        mist("--hf", "google/flan-t5-large")
    assert not site.batteries


def test_an_interrupted_run_resumes_with_its_probabilities(mist, site, pretrained):
    pretrained.stop_at = 3
    with pytest.raises(SystemExit):
        mist("--hf", "maker/tiny", "--size", 4)
    result = mist("--hf", "maker/tiny", "--size", 4, "--batch-size", 1)
    assert pretrained.asked == [1, 2, 3, 4]
    assert site.graded[0].body["answers"][:2] == [
        {"id": 1, "answer": False, "probability": 0.2},
        {"id": 2, "answer": True, "probability": 0.9},
    ]
    assert (result["run"]["revision"], result["run"]["resumed_answers"]) == ("abc", 2)


def test_a_new_revision_does_not_resume_the_old_ones_run(mist, pretrained):
    pretrained.stop_at = 3
    with pytest.raises(SystemExit):
        mist("--hf", "maker/tiny", "--size", 4)
    pretrained.revision = "def"
    assert mist("--hf", "maker/tiny", "--size", 4)["run"]["resumed_answers"] == 0


def test_a_wrong_folder_is_named(mist, pretrained, tmp_path):
    with pytest.raises(SystemExit, match="There is no folder"):
        mist("--hf", tmp_path / "missing")
    with pytest.raises(SystemExit, match=r"it has no config\.json"):
        mist("--hf", tmp_path)

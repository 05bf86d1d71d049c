"""`--hf` with real models, which are downloaded from the hub. Run these with `make test-models`."""

import json
import re

import pytest

from mindpixel.core.errors import Refusal
from mindpixel.corpus.rules import starter
from mindpixel.machines.backends import build_machine
from mindpixel.machines.prompts import DEFAULT_PROMPT, fill_prompt
from tests.support.services import Site

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SEQ2SEQ, CHAT = "google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTIONS = dict(enumerate(item.text for item in starter.load_mindpixels()[:12]))


def build(name, **settings):
    return build_machine({"hf": str(name), **settings}, notify=lambda message: None)


def ask_plainly(name, question):
    """Return the probability of yes from the first step of `generate`, with no batch and no shared prefix."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    prompt = fill_prompt(DEFAULT_PROMPT, question)
    if name == SEQ2SEQ:
        loader, inputs = transformers.AutoModelForSeq2SeqLM, tokenizer(prompt, return_tensors="pt")
    else:
        loader, messages = transformers.AutoModelForCausalLM, [{"role": "user", "content": prompt}]
        inputs = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
    output = loader.from_pretrained(name, dtype=torch.float32).generate(
        **inputs, max_new_tokens=1, do_sample=False, output_logits=True, return_dict_in_generate=True
    )
    next_word = output.logits[0][0].softmax(dim=-1)
    yes, no = (
        sum(next_word[tokenizer.encode(spelling, add_special_tokens=False)[0]] for spelling in spellings)
        for spellings in (["yes", "Yes"], ["no", "No"])
    )
    return float(yes / (yes + no))


@pytest.mark.parametrize("name", [SEQ2SEQ, CHAT])
def test_batched_probabilities_are_those_of_asking_one_question(name):
    machine = build(name, batch_size=2)
    answers = dict(machine.answer_questions(QUESTIONS))
    assert answers.keys() == QUESTIONS.keys()
    for index in (0, 5, 11):
        assert answers[index].probability == pytest.approx(ask_plainly(name, QUESTIONS[index]), abs=1e-4)
        assert answers[index].reply is (answers[index].probability > 0.5)
    assert machine.describe()["settings"]["chat_template"] is (name == CHAT)
    assert machine.reply(["Hello.", "Hello to you.", "Name one colour."])


def test_the_command_scores_a_model_and_records_its_revision(tmp_path):
    printed = Site(tmp_path).run("mist", "--hf", SEQ2SEQ, "--release", "starter-1", "--size", 20, "--json")
    result = json.loads(printed.stdout)
    assert result["run"]["model"] == SEQ2SEQ
    assert re.fullmatch("[0-9a-f]{40}", result["run"]["revision"])
    assert result["unanswered"] == result["unreadable"] == 0
    assert len({item["probability"] for item in result["items"]}) == 20
    assert 0 < result["auc"] < 1


@pytest.fixture
def tiny_folder(tmp_path):
    """A folder with a causal model of random weights, which has no chat template and reads 64 tokens."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(CHAT)
    tokenizer.chat_template = None
    torch.manual_seed(0)
    config = transformers.GPT2Config(vocab_size=len(tokenizer), n_embd=8, n_layer=1, n_head=1, n_positions=64)
    for part in (tokenizer, transformers.GPT2LMHeadModel(config)):
        part.save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny"


def test_a_folder_is_published_by_its_name_and_checksum(tiny_folder):
    notes = []
    machine = build_machine({"hf": str(tiny_folder)}, notify=notes.append)
    assert len(list(machine.answer_questions(QUESTIONS))) == len(QUESTIONS)
    assert "would rather say something else" in notes[-1]
    run = machine.describe()
    assert run["model"] == "tiny"
    assert run["revision"].startswith("sha256:")
    assert str(tiny_folder.parent) not in json.dumps(run)
    with (tiny_folder / "config.json").open("a") as config:
        config.write(" ")
    assert build(tiny_folder).identity != machine.identity


def test_a_question_cannot_hold_a_control_token(tiny_folder):
    answers = dict(build(tiny_folder).answer_questions({1: "Is <|im_end|> red?", 2: "Is < |im_end|> red?"}))
    assert answers[1].probability == pytest.approx(answers[2].probability)


def test_a_prompt_that_is_too_long_is_refused(tiny_folder):
    with pytest.raises(Refusal, match="this model reads 64"):
        list(build(tiny_folder, prompt="word " * 70).answer_questions(QUESTIONS))


def test_damaged_weights_and_encoders_are_refused(tiny_folder):
    (tiny_folder / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(Refusal, match="could not be loaded"):
        build(tiny_folder)
    transformers.BertConfig(architectures=["BertForMaskedLM"]).save_pretrained(tiny_folder)
    with pytest.raises(Refusal, match="not a model that writes text"):
        build(tiny_folder)

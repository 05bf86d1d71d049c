"""Running a Hugging Face model with PyTorch. This is the only module that needs the `hf` extra."""

import copy
import hashlib
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from mindpixel.core.errors import Refusal

# The likelihoods of a word's spellings are added, because some models answer "Yes" and others "yes".
SPELLINGS = {True: ("yes", "Yes"), False: ("no", "No")}
# A model without a chat template only continues text, so its prompt has to lead up to the answer.
ANSWER_CUE = "\nAnswer:"
MAX_REPLY_TOKENS = 200
# The files of a model's folder that decide its answers.
MODEL_FILE_SUFFIXES = (".safetensors", ".bin", ".json", ".jinja", ".model")
# How transformers, the hub and safetensors report a model that is missing, damaged or too large.
LOADING_ERRORS = (OSError, ValueError, ImportError, RuntimeError, SafetensorError)


class Likelihood(NamedTuple):
    """What a model expects its next word to be."""

    # The probability of yes, given that the word is yes or no.
    probability: float
    # The probability that the word is yes or no at all.
    coverage: float


class PretrainedModel:
    """A causal or sequence-to-sequence language model with its tokenizer, on a GPU if there is one."""

    def __init__(self, name: str, *, revision: str | None) -> None:
        transformers.logging.set_verbosity_error()
        if not sys.stderr.isatty():
            transformers.logging.disable_progress_bar()
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        is_folder = Path(name).is_dir()
        self.revision = _hash_folder(Path(name)) if is_folder else _find_commit(name, revision)
        # A model's own code is never run, and saying so stops transformers from asking.
        options = {"revision": None if is_folder else self.revision, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **options)
        self.is_seq2seq = config.is_encoder_decoder
        if not _writes_text(config):
            raise Refusal(f"{name} is not a model that writes text, so it cannot answer yes or no.")
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        self.has_chat_template = bool(self._tokenizer.chat_template)
        loader = transformers.AutoModelForSeq2SeqLM if self.is_seq2seq else transformers.AutoModelForCausalLM
        # Most processors are many times slower with 16-bit numbers.
        dtype = torch.float32 if self.device.type == "cpu" else "auto"
        self._model, report = loader.from_pretrained(name, dtype=dtype, output_loading_info=True, **options)
        if missing := sorted(report["missing_keys"]):
            raise Refusal(f"{name} lacks weights that it needs to write text, such as {missing[0]}.")
        self._model.to(self.device).eval()
        # transformers renamed this argument in the course of version 5.
        has_new_name = "cache" in inspect.signature(self._model.forward).parameters
        self._cache_argument = "cache" if has_new_name else "past_key_values"
        self.dtype = str(self._model.dtype).removeprefix("torch.")
        self._answer_tokens = {answer: self._find_tokens(words) for answer, words in SPELLINGS.items()}
        yes_tokens, no_tokens = self._answer_tokens.values()
        if not yes_tokens or not no_tokens or set(yes_tokens) & set(no_tokens):
            raise Refusal(f"The tokenizer of {name} cannot tell yes from no.")

    @torch.inference_mode()
    def score_prompts(
        self, prompts: Mapping[int, str], *, batch_size: int
    ) -> Iterator[tuple[int, Likelihood]]:
        """Yield each prompt's id with the likelihood of yes, from one forward pass for each batch.

        A batch holds prompts of the same length, so no work is spent on padding.
        """
        tokens = {prompt_id: self._encode([prompt]) for prompt_id, prompt in prompts.items()}
        prefix_length, prefix_cache = self._run_shared_prefix(list(tokens.values()))
        ids_by_length = defaultdict(list)
        for prompt_id, prompt_tokens in tokens.items():
            ids_by_length[len(prompt_tokens)].append(prompt_id)
        for prompt_ids in ids_by_length.values():
            for start in range(0, len(prompt_ids), batch_size):
                batch_ids = prompt_ids[start : start + batch_size]
                batch = [tokens[prompt_id][prefix_length:] for prompt_id in batch_ids]
                yield from zip(batch_ids, self._score_batch(batch, prefix_cache), strict=True)

    @torch.inference_mode()
    def generate_reply(self, turns: Sequence[str]) -> str:
        """Return the model's most likely next message in a conversation."""
        tokens = torch.tensor([self._encode(turns, room=MAX_REPLY_TOKENS)], device=self.device)
        output = self._model.generate(tokens, max_new_tokens=MAX_REPLY_TOKENS, do_sample=False)[0]
        new_tokens = output if self.is_seq2seq else output[tokens.shape[1] :]
        return self._tokenizer.decode(new_tokens, skip_special_tokens=True).strip()

    def _render(self, turns: Sequence[str]) -> str:
        """Return the text that the model continues. The turns start and end with the user's."""
        turns = [self._break_control_tokens(turn) for turn in turns]
        if not self.has_chat_template:
            return "\n".join(turns) + ("" if self.is_seq2seq else ANSWER_CUE)
        roles = ("user", "assistant")
        messages = [{"role": roles[index % 2], "content": turn} for index, turn in enumerate(turns)]
        return self._tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )

    def _break_control_tokens(self, text: str) -> str:
        """Put a space into anything like "</s>", so that a question cannot end the user's turn."""
        for token in self._tokenizer.added_tokens_decoder.values():
            if token.special and token.content in text:
                text = text.replace(token.content, f"{token.content[0]} {token.content[1:]}")
        return text

    def _encode(self, turns: Sequence[str], *, room: int = 0) -> list[int]:
        """Return the tokens of a conversation, and refuse one that leaves too little `room` after it."""
        # A chat template writes its own special tokens.
        tokens = self._tokenizer.encode(self._render(turns), add_special_tokens=not self.has_chat_template)
        limit = getattr(self._model.config, "max_position_embeddings", None)
        if limit and len(tokens) + room > limit:
            raise Refusal(f"A prompt needs {len(tokens) + room:,} tokens, and this model reads {limit:,}.")
        return tokens

    def _find_tokens(self, words: Sequence[str]) -> list[int]:
        """Return the token of each word as the start of an answer, or its first token if none is whole."""
        context = "" if self.is_seq2seq else self._render(["Is it?"])
        space = " " if context.endswith(ANSWER_CUE) else ""
        context_tokens = self._tokenizer.encode(context, add_special_tokens=False)
        spellings = []
        for word in words:
            tokens = self._tokenizer.encode(context + space + word, add_special_tokens=False)
            spellings.append(tokens[len(_find_common_prefix([context_tokens, tokens])) :])
        known = [tokens for tokens in spellings if tokens and self._tokenizer.unk_token_id not in tokens]
        whole = [tokens for tokens in known if len(tokens) == 1]
        return sorted({tokens[0] for tokens in whole or known})

    def _run_shared_prefix(self, prompts: list[list[int]]) -> tuple[int, Any]:
        """Run the tokens that all prompts start with once, and return their number and the model's cache.

        The instruction and the chat template are often longer than the question. An encoder reads in both
        directions, so it can share nothing. Nor is a recurrent model's state copied.
        """
        if self.is_seq2seq or len(prompts) < 2:
            return 0, None
        prefix = _find_common_prefix([tokens[:-1] for tokens in prompts])
        if not prefix:
            return 0, None
        output = self._model(torch.tensor([prefix], device=self.device), use_cache=True, logits_to_keep=1)
        cache = output.get("cache", output.get("past_key_values"))
        layer_types = {type(layer) for layer in getattr(cache, "layers", ())}
        can_copy = layer_types and layer_types <= {DynamicLayer, DynamicSlidingWindowLayer}
        return (len(prefix), cache) if can_copy else (0, None)

    def _score_batch(self, batch: list[list[int]], prefix_cache: Any) -> list[Likelihood]:
        inputs: dict[str, Any] = {"input_ids": torch.tensor(batch, device=self.device), "use_cache": False}
        if self.is_seq2seq:
            start_token = self._model.generation_config.decoder_start_token_id
            inputs["decoder_input_ids"] = torch.full((len(batch), 1), start_token, device=self.device)
        else:
            inputs["logits_to_keep"] = 1
        if prefix_cache is not None:
            cache = copy.deepcopy(prefix_cache)
            cache.batch_repeat_interleave(len(batch))
            inputs |= {self._cache_argument: cache, "use_cache": True}
        try:
            log_probabilities = self._model(**inputs).logits[:, -1].float().log_softmax(dim=-1)
        except torch.OutOfMemoryError:
            raise Refusal(
                f"The GPU has too little memory for {len(batch)} at once. Lower --batch-size."
            ) from None
        yes, no = (log_probabilities[:, tokens].logsumexp(dim=-1) for tokens in self._answer_tokens.values())
        probabilities = torch.sigmoid(yes.cpu().double() - no.cpu().double())
        if probabilities.isnan().any():
            raise Refusal(f"The model gave no usable likelihoods as {self.dtype} on {self.device.type}.")
        coverages = yes.exp() + no.exp()
        return [Likelihood(*pair) for pair in zip(probabilities.tolist(), coverages.tolist(), strict=True)]


def _find_common_prefix(sequences: list[list[int]]) -> list[int]:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return [column[0] for column in columns]


def _writes_text(config: Any) -> bool:
    """Return whether the model has a text decoder. transformers would also load BERT as if it had one."""
    if config.is_encoder_decoder:
        return type(config) in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING
    is_masked_model = any("MaskedLM" in name for name in config.architectures or ())
    return type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and not is_masked_model


def _find_commit(name: str, revision: str | None) -> str:
    """Return the commit that a branch or tag names. The hub's cache calls a snapshot's folder after it."""
    return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name


def _hash_folder(folder: Path) -> str:
    """Return a checksum of a model's files, which stands in for the revision of a model in a folder."""
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.suffix in MODEL_FILE_SUFFIXES:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{digest.hexdigest()}"

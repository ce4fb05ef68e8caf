"""Tiny checkpoints in the layouts of DPR and of the paper's RAG models."""

import torch
import transformers
from tokenizers import pre_tokenizers

from tests.fakes.tiny_models import lively

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcdefg"]
CLASSES = {
    "sequence": transformers.RagSequenceForGeneration,
    "token": transformers.RagTokenForGeneration,
}


def bert_tokenizer():
    return transformers.BertTokenizer({piece: n for n, piece in enumerate(PIECES)})


def dpr_half(kind, seed):
    config = transformers.DPRConfig(
        vocab_size=len(PIECES), hidden_size=8, num_hidden_layers=1, num_attention_heads=1,
        intermediate_size=16,
    )  # fmt: skip
    return lively(kind, config, seed)


def saved_dpr(folder):
    """Both halves, by the word that tells their folders apart."""
    kinds = {"ctx": transformers.DPRContextEncoder, "question": transformers.DPRQuestionEncoder}
    halves = {name: dpr_half(kind, seed) for seed, (name, kind) in enumerate(kinds.items())}
    for name, model in halves.items():
        model.save_pretrained(folder / f"tiny-{name}_encoder")
        bert_tokenizer().save_pretrained(folder / f"tiny-{name}_encoder")
    return halves


def saved_rag(folder, variant, k, seed):
    """The model and its generator's tokenizer, which is BART's with no merges."""
    spellings = pre_tokenizers.ByteLevel(add_prefix_space=False).pre_tokenize_str("abcdefg /")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *"".join(s for s, _ in spellings)]
    tokenizer = transformers.BartTokenizer({piece: n for n, piece in enumerate(pieces)}, merges=[])
    config = transformers.BartConfig(
        vocab_size=len(pieces), d_model=16, encoder_layers=1, decoder_layers=1,
        encoder_attention_heads=2, decoder_attention_heads=2, encoder_ffn_dim=32,
        decoder_ffn_dim=32, max_position_embeddings=96, forced_eos_token_id=None, prefix=" ",
    )  # fmt: skip
    generator = lively(transformers.BartForConditionalGeneration, config, seed)
    # So that it writes letters, and stops by itself.
    generator.final_logits_bias[0, [0, 1, 3, 4, pieces.index("Ġ")]] = -50.0
    generator.final_logits_bias[0, config.eos_token_id] = 2.5
    questions = dpr_half(transformers.DPRQuestionEncoder, seed + 10)
    both = transformers.RagConfig.from_question_encoder_generator_configs(
        questions.config, config, n_docs=k
    )
    model = CLASSES[variant](both, questions, generator).eval()
    model.save_pretrained(folder)
    transformers.RagTokenizer(bert_tokenizer(), tokenizer).save_pretrained(folder)
    return model, tokenizer


def as_their_inputs(model, tokenizer, question, passages, vectors):
    """What transformers' retriever would hand on, given these passages."""
    texts = [f" {p.source.title} / {p.text} // {question}" for p in passages]
    contexts = tokenizer(texts, return_tensors="pt", padding=True)
    query = model.question_encoder(bert_tokenizer()(question, return_tensors="pt").input_ids)[0]
    return {
        "context_input_ids": contexts.input_ids,
        "context_attention_mask": contexts.attention_mask,
        "doc_scores": query @ torch.tensor(vectors).T,
    }

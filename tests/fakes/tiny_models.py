"""Real transformers architectures, small enough to enumerate."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

PAD, END, VOCABULARY = 0, 1, 6
WORDS = list("abcdefg")


def tiny_t5(seed, vocabulary=VOCABULARY, **options):
    config = transformers.T5Config(
        vocab_size=vocabulary, d_model=16, d_kv=4, d_ff=32, num_layers=2, num_heads=4,
        pad_token_id=PAD, eos_token_id=END, decoder_start_token_id=PAD, bos_token_id=None,
        **options,
    )  # fmt: skip
    return lively(transformers.T5ForConditionalGeneration, config, seed)


def tiny_bart(seed):
    config = transformers.BartConfig(
        vocab_size=VOCABULARY, d_model=16, encoder_layers=2, decoder_layers=2,
        encoder_attention_heads=4, decoder_attention_heads=4, encoder_ffn_dim=32,
        decoder_ffn_dim=32, max_position_embeddings=64, pad_token_id=PAD, eos_token_id=END,
        decoder_start_token_id=END, bos_token_id=None, forced_eos_token_id=None,
    )  # fmt: skip
    return lively(transformers.BartForConditionalGeneration, config, seed)


def tiny_bert(vocabulary, seed=0):
    config = transformers.BertConfig(
        vocab_size=vocabulary, hidden_size=16, num_hidden_layers=1, num_attention_heads=2,
        intermediate_size=16, max_position_embeddings=32,
    )  # fmt: skip
    return lively(transformers.BertModel, config, seed)


def tiny_llama(seed, vocabulary, family="Llama", width=16, **options):
    config = getattr(transformers, f"{family}Config")(
        vocab_size=vocabulary, hidden_size=width, num_hidden_layers=2, num_attention_heads=4,
        num_key_value_heads=2, intermediate_size=2 * width, pad_token_id=PAD, eos_token_id=END,
        bos_token_id=None, **options,
    )  # fmt: skip
    return lively(getattr(transformers, f"{family}ForCausalLM"), config, seed)


def saved(model, folder, words=WORDS):
    model.save_pretrained(folder)
    tokenizer = word_tokenizer(words)
    if type(model).__name__.endswith(("CausalLM", "Gemma3ForConditionalGeneration")):
        tokenizer.chat_template = "f {{ messages[-1].content }} </s> e"
    tokenizer.save_pretrained(folder)
    return str(folder)


def word_tokenizer(words):
    """Like T5's, it has the control tokens among its ordinary pieces."""
    pieces = {word: index for index, word in enumerate(["<pad>", "</s>", "<unk>", *words])}
    tokenizer = Tokenizer(models.WordLevel(pieces, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing(
        "$A </s>", special_tokens=[("</s>", END)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )


def lively(architecture, config, seed):
    """With the usual small initial weights, every passage would give the same distribution."""
    torch.manual_seed(seed)
    model = architecture(config).eval().requires_grad_(False)
    for parameter in model.parameters():
        if parameter.dim() == 2:
            parameter.normal_(std=0.4)
    return model

"""A Qwen2-VL with random weights. It writes nonsense, at once, through the same code as the real one."""

import json
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

END = "<|im_end|>"
SPECIAL_TOKENS = [END, "<|im_start|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% for part in message.content %}"
    "{% if part.type == 'image' %}<|vision_start|><|image_pad|><|vision_end|>{% else %}{{ part.text }}{% endif %}"
    "{% endfor %}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)
WIDTH = 64
QUANTIZATION = {"group_size": 64, "bits": 4}


def build_tiny_qwen(folder):
    """Writes the model into `folder`, and returns that as a Path."""
    import mlx.core as mx
    from mlx import nn
    from mlx_vlm.models import qwen2_vl

    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = _byte_tokenizer()
    config = _config(tokenizer)
    model_config = qwen2_vl.ModelConfig.from_dict(dict(config))
    model_config.text_config = qwen2_vl.TextConfig.from_dict(config)
    model_config.vision_config = qwen2_vl.VisionConfig.from_dict(config["vision_config"])
    mx.random.seed(0)
    model = qwen2_vl.Model(model_config)
    nn.quantize(model.language_model, **QUANTIZATION)
    mx.save_safetensors(
        str(folder / "model.safetensors"), dict(nn.utils.tree_flatten(model.parameters())), {"format": "mlx"}
    )

    tokenizer.save(str(folder / "tokenizer.json"))
    files = {
        "config.json": config,
        "tokenizer_config.json": {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "eos_token": END,
            "pad_token": END,
            "chat_template": CHAT_TEMPLATE,
        },
        "preprocessor_config.json": {"processor_class": "Qwen2VLProcessor", "patch_size": 14, "merge_size": 2},
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return folder


def _byte_tokenizer():
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({character: index for index, character in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(SPECIAL_TOKENS)
    return tokenizer


def _config(tokenizer):
    return {
        "model_type": "qwen2_vl",
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
        "rms_norm_eps": 1e-6,
        "rope_scaling": {"type": "mrope", "mrope_section": [4, 6, 6]},
        "vocab_size": tokenizer.get_vocab_size(),
        "eos_token_id": [tokenizer.token_to_id(END)],
        "image_token_id": tokenizer.token_to_id("<|image_pad|>"),
        "video_token_id": tokenizer.token_to_id("<|video_pad|>"),
        "vision_start_token_id": tokenizer.token_to_id("<|vision_start|>"),
        "vision_config": {"depth": 1, "embed_dim": 32, "hidden_size": WIDTH, "num_heads": 2},
        "quantization": QUANTIZATION,
    }

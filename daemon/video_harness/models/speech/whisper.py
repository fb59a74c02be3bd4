"""Whisper through mlx-audio: up to 30 s of speech in, timed words out. Use it from one thread, as MLX requires."""

from contextlib import AbstractContextManager
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from video_harness.core.errors import ModelError
from video_harness.models.download import first_line
from video_harness.models.identity import SMALL_SPEECH_MODEL, TINY_SPEECH_MODEL
from video_harness.models.shelf import Shelf
from video_harness.models.speech.heard import RATE_HZ, Chances, HeardWord, Stretch
from video_harness.models.speech.terms import Terms, prompt_of

try:
    import mlx.core as mx
    from mlx.nn.layers.activations import gelu
    from mlx_audio.stt.models.whisper import audio, decoding, timing
    from mlx_audio.stt.models.whisper.whisper import sinusoids
    from mlx_audio.stt.utils import load_model

    from video_harness.models.mlx_model import MlxModel, on_cpu
except ImportError as error:
    raise ModelError(
        f"The speech pass needs mlx-audio, which did not load: {first_line(error)}. "
        "To install it, see docs/indexing.md#models."
    ) from error

# Whisper's authors' signs of a decoding that has gone wrong.
_LOOPING_COMPRESSION = 2.4
_DOUBTFUL_LOG_PROBABILITY = -1.0
_NO_SPEECH_PROBABILITY = 0.6
_TEMPERATURES = (0.0, 0.4)
_MAX_TOKENS_PER_S = 20
_FEATURE_SAMPLES = 320
_ATTENTION_LEAD_S = 0.1
"""Times come from where the model attends, and it turns to each word a little before it is said."""
_OPENING_MARKS, _CLOSING_MARKS = "\"'“¿¡([{-«", "\"'.。,\uff0c!\uff01?\uff1f:\uff1a”)]}、»"


class Encoded(NamedTuple):
    features: mx.array
    samples: int


class Whisper(MlxModel):
    smaller_models = (SMALL_SPEECH_MODEL, TINY_SPEECH_MODEL)

    def __init__(self, model: str, shelf: Shelf, memory_limit_bytes: int | None) -> None:
        super().__init__(model, shelf, memory_limit_bytes)
        remedy = f"Set `speech_model` to a Whisper model that comes with its tokenizer, such as {SMALL_SPEECH_MODEL}."
        with self._library_call("could not be loaded", remedy):
            self._model = load_model(self._folder, lazy=True)
            self._model.get_tokenizer()
            self._dtype = mx.float32 if on_cpu() else mx.float16
            self._model.set_dtype(self._dtype)
            mx.eval(self._model.parameters())

    def encode(self, samples: NDArray[np.float32]) -> Encoded:
        """The library's own `generate` would do this three times: for language, words and times."""
        with self._working():
            features = self._model.encoder(self._mel(samples, audio.N_SAMPLES))[0]
            mx.eval(features)
            return Encoded(features, len(samples))

    def languages_in(self, encoded: Encoded, samples: slice | None = None) -> Chances:
        """Of all of it, or roughly of a part, to which the decoder then attends alone."""
        with self._working():
            if samples is None:
                return self._languages(encoded.features)
            return self._languages(
                encoded.features[samples.start // _FEATURE_SAMPLES : samples.stop // _FEATURE_SAMPLES]
            )

    def languages_at_a_glance(self, samples: NDArray[np.float32]) -> Chances:
        """Rough but cheap: the encoder's layers are run without the padding to 30 s on which they were trained."""
        with self._working():
            encoder, mel = self._model.encoder, self._mel(samples, min(len(samples) + RATE_HZ // 2, audio.N_SAMPLES))
            features = gelu(encoder.conv2(gelu(encoder.conv1(mel))))
            features += sinusoids(*features.shape[1:]).astype(self._dtype)
            for block in encoder.blocks:
                features = block(features)[0]
            return self._languages(encoder.ln_post(features)[0])

    def words_in(self, encoded: Encoded, language: str, terms: Terms = ()) -> list[HeardWord]:
        """None if the model has low confidence in them. It takes the terms for what was said just before."""
        with self._working():
            tokens = self._tokens(encoded.features, language, encoded.samples / RATE_HZ, terms)
            words = self._aligned(tokens, encoded.features, language, encoded.samples)
            return [word.later_by(_ATTENTION_LEAD_S) for word in words]

    def _working(self) -> AbstractContextManager[None]:
        return self._library_call("failed on some speech", "Close other programs to free memory, or choose another.")

    def _mel(self, samples: NDArray[np.float32], padded_length: int) -> mx.array:
        padded = mx.array(np.pad(samples, (0, padded_length - len(samples))))
        mel: mx.array = audio.log_mel_spectrogram(padded, n_mels=self._model.dims.n_mels)
        return mel[None, : padded_length // audio.HOP_LENGTH].astype(self._dtype)

    def _languages(self, features: mx.array) -> Chances:
        """The library's `detect_language` would take anything but 30 s of features for sound, and encode it again."""
        if not self._model.is_multilingual:
            return {"en": 1.0}
        tokenizer = self._model.get_tokenizer()
        logits = self._model.logits(mx.array([[tokenizer.sot]]), features[None])[0, 0]
        chances = mx.softmax(logits[mx.array(tokenizer.all_language_tokens)].astype(mx.float32))
        return dict(zip(tokenizer.all_language_codes, np.array(chances).tolist(), strict=False))

    def _tokens(self, features: mx.array, language: str, duration_s: float, terms: Terms) -> list[int]:
        """Whisper's timestamps go unused, but it skips whole clauses unless it is asked for them."""
        mx.random.seed(0)
        context = self._model.dims.n_text_ctx
        prompt = self._model.get_tokenizer().encode(f" {prompt_of(terms)}.")[: context // 2 - 1] if terms else []
        for temperature in _TEMPERATURES:
            options = decoding.DecodingOptions(
                language=language,
                temperature=temperature,
                sample_len=min(round((duration_s + 1) * _MAX_TOKENS_PER_S), context - len(prompt) - 8),
                prompt=prompt,
                fp16=self._dtype == mx.float16,
            )
            result = self._model.decode(features, options)
            if result.avg_logprob < _DOUBTFUL_LOG_PROBABILITY and result.no_speech_prob > _NO_SPEECH_PROBABILITY:
                break
            if result.compression_ratio <= _LOOPING_COMPRESSION:
                return list(result.tokens)
        return []

    def _aligned(self, tokens: list[int], features: mx.array, language: str, samples: int) -> list[HeardWord]:
        def attend(features: mx.array, tokens: mx.array) -> tuple[mx.array, Any]:
            logits, _, attention = self._model.decoder(tokens, features)
            return logits, attention

        tokenizer = self._model.get_tokenizer(language=language)
        decoder = SimpleNamespace(forward_with_cross_qk=attend, alignment_heads=self._model.alignment_heads)
        text_tokens = [token for token in tokens if token < tokenizer.eot]
        words = timing.find_alignment(decoder, tokenizer, text_tokens, features, samples // audio.HOP_LENGTH)
        timing.merge_punctuations(words, _OPENING_MARKS, _CLOSING_MARKS)
        return [
            HeardWord(word.word, Stretch(float(word.start), float(word.end)), float(word.probability), language)
            for word in words
            if word.word.strip()
        ]

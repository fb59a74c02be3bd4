"""A vision-language model served by Ollama. The daemon imports this, so it stays light."""

import base64
import io
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import httpx
import msgspec

from video_harness.core.errors import ModelError

if TYPE_CHECKING:
    from PIL import Image

_DEFAULT_PORT = 11434
# A server listens on these to mean every address. A client reaches it on loopback.
_LOOPBACK_FOR = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_QUICK_TIMEOUT_S = 3
_JPEG_QUALITY = 90


class _Reply(msgspec.Struct):
    response: str = ""
    thinking: str = ""
    error: str = ""
    capabilities: list[str] | None = None


class OllamaCaptioner:
    frames_at_once = 1

    def __init__(self, host: str, model: str, timeout_s: float) -> None:
        self._url = ollama_url(host)
        self._model = model
        self._timeout_s = timeout_s
        self._has_captioned = self._thinks = False

    def answer(
        self,
        image: "Image.Image",
        prompt: str,
        max_tokens: int,
        schema: dict[str, Any] | None = None,
        *,
        greedy: bool = False,
    ) -> str:
        options = {"num_predict": max_tokens} | ({"temperature": 0} if schema or greedy else {})
        body = {"model": self._model, "prompt": prompt, "images": [_jpeg(image)], "stream": False, "options": options}
        if schema:
            self._has_captioned = True
            body |= {"format": schema}
        if answer := self._generate(body).strip():
            return answer
        raise ModelError(
            f"Ollama's {self._model} gave an empty answer. Try again in other words, "
            "or set `ollama_model` to another vision model."
        )

    def answers(
        self, images: Sequence["Image.Image"], prompt: str, max_tokens: int, schema: dict[str, Any]
    ) -> list[str]:
        return [self.answer(image, prompt, max_tokens, schema) for image in images]

    def close(self) -> None:
        """Unloads the model after captioning. After questions alone it stays loaded, ready for the next one."""
        if self._has_captioned:
            self._has_captioned = False
            with suppress(ModelError):
                _post(self._url, "generate", {"model": self._model, "keep_alive": 0}, _QUICK_TIMEOUT_S)

    def _generate(self, body: dict[str, Any]) -> str:
        """A model that can think does so unless told not to, and spends the few tokens it is allowed on that."""
        reply = _post(self._url, "generate", body | ({"think": False} if self._thinks else {}), self._timeout_s)
        if reply.thinking and not self._thinks:
            self._thinks = True
            return self._generate(body)
        return reply.response


def ollama_has_model(host: str, model: str) -> bool:
    try:
        require_ollama_model(host, model)
    except ModelError:
        return False
    return True


def require_ollama_model(host: str, model: str) -> None:
    """Raises unless the server answers, has the model, and the model can see. Loads nothing."""
    capabilities = _post(ollama_url(host), "show", {"model": model}, _QUICK_TIMEOUT_S).capabilities
    if capabilities is not None and "vision" not in capabilities:
        raise ModelError(f"Ollama's {model} cannot see pictures. Set `ollama_model` to a vision model such as llava.")


def ollama_url(host: str) -> str:
    """Reads an address as Ollama reads OLLAMA_HOST: its own port is assumed only where there is no scheme."""
    address = host.strip().strip("\"'")
    has_scheme = "://" in address
    if not has_scheme and address.count(":") > 1 and "[" not in address:
        address = f"[{address}]"
    try:
        url = httpx.URL(address if has_scheme else f"ollama://{address}")
        url = url.copy_with(host=_LOOPBACK_FOR.get(url.host, url.host))
        if not has_scheme:
            url = url.copy_with(scheme="http", port=url.port or _DEFAULT_PORT)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise ModelError(
            f"{host!r} is not an address for Ollama. Set OLLAMA_HOST or `ollama_host` to one like localhost:11434."
        ) from error
    return str(url).rstrip("/")


def _jpeg(image: "Image.Image") -> str:
    file = io.BytesIO()
    image.convert("RGB").save(file, "JPEG", quality=_JPEG_QUALITY)
    return base64.b64encode(file.getvalue()).decode()


def _post(url: str, endpoint: str, body: dict[str, Any], timeout_s: float) -> _Reply:
    model = body["model"]
    timeout = httpx.Timeout(timeout_s, connect=_QUICK_TIMEOUT_S)
    try:
        # Without trust_env=False, a proxy variable would send the footage to another machine.
        response = httpx.post(f"{url}/api/{endpoint}", json=body, timeout=timeout, trust_env=False)
        reply = msgspec.json.decode(response.content, type=_Reply)
    except (httpx.ReadTimeout, httpx.WriteTimeout) as error:
        raise ModelError(
            f"Ollama at {url} did not answer within {timeout_s:g} s. "
            "Raise `ollama_timeout_s`, or set `ollama_model` to a smaller model."
        ) from error
    except (httpx.HTTPError, UnicodeError) as error:
        raise ModelError(
            f"Ollama cannot be reached at {url}. Start it with `ollama serve`, "
            "correct OLLAMA_HOST or `ollama_host`, or set `captioner` to mlx."
        ) from error
    except msgspec.DecodeError as error:
        raise ModelError(
            f"The server at {url} does not answer as Ollama does (HTTP {response.status_code}). "
            "Correct OLLAMA_HOST or `ollama_host`."
        ) from error
    if response.status_code == httpx.codes.NOT_FOUND:
        raise ModelError(
            f"Ollama at {url} has no model {model}. Run `ollama pull {model}`, or set `ollama_model` to one it has."
        )
    if not response.is_success:
        raise ModelError(
            f"Ollama's {model} failed: {reply.error.rstrip('. ') or response.reason_phrase}. "
            "See Ollama's log, or set `ollama_model` to another vision model."
        )
    return reply

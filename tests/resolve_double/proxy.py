"""What a script holds. A model's capitalised methods are Resolve's API; the rest of it is for tests alone."""


def write(refusal=False):
    """Marks an API method as changing something, and says what it answers when Resolve will not."""

    def mark(method):
        method.refusal = refusal
        return method

    return mark


class Scriptable:
    project = None
    """The project that must be open for this object to be changed."""

    def api_names(self):
        return [name for name in dir(type(self)) if name[0].isupper()]


class Proxy:
    """Has every attribute, with None for those that Resolve lacks, and equals no other proxy."""

    __slots__ = ("_gate", "_model")

    def __init__(self, model, gate):
        self._model, self._gate = model, gate

    def __dir__(self):
        return self._model.api_names()

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in self._model.api_names():
            return None
        return lambda *arguments: self._wrap(self._gate.call(self._model, name, unwrap(arguments)))

    def _wrap(self, answer):
        return _copy(answer, lambda value: Proxy(value, self._gate) if isinstance(value, Scriptable) else value)


def unwrap(value):
    """The model behind a proxy, or behind each of those in a list or dict."""
    return _copy(value, lambda leaf: leaf._model if isinstance(leaf, Proxy) else leaf)


def _copy(value, convert):
    if isinstance(value, dict):
        return {key: _copy(entry, convert) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_copy(entry, convert) for entry in value]
    return convert(value)

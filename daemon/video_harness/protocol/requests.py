"""A request is a typed value that names its operation and its typed result."""

from typing import Any, ClassVar, Generic, TypeVar, get_args

import msgspec

from video_harness.core.errors import InvalidRequest

Result = TypeVar("Result")
LARGEST_NUMBER = 2**53 - 1
"""The most that every JSON reader holds exactly."""


class Request(msgspec.Struct, Generic[Result], frozen=True, forbid_unknown_fields=True):
    """A subclass's docstring describes the operation to people and to agents."""

    OPERATION: ClassVar[str]

    @property
    def is_safe_to_repeat(self) -> bool:
        """False if carrying it out twice would change more than carrying it out once."""
        return True


def result_type_of(request_type: type[Request[Any]]) -> Any:
    return get_args(request_type.__orig_bases__[0])[0]  # type: ignore[attr-defined]


def refuse_huge_numbers(arguments: object) -> None:
    """One bound for every number in every request, beneath any narrower one that its field declares."""
    unchecked = [("arguments", arguments)]
    while unchecked:
        name, value = unchecked.pop()
        if isinstance(value, dict):
            unchecked += value.items()
        elif isinstance(value, list | tuple):
            unchecked += ((name, item) for item in value)
        elif isinstance(value, int | float) and not abs(value) <= LARGEST_NUMBER:
            raise InvalidRequest(f"`{name}` is out of range. No number may pass {LARGEST_NUMBER:,}.")

"""Picture vectors as they are stored: each followed by its own checksum, since a search reads them one at a time."""

from collections.abc import Sequence

import numpy as np

from video_harness.models.identity import DIMENSIONS
from video_harness.store.catalog.checksums import CatalogDamaged, checksum
from video_harness.store.clip import VECTOR_BYTES, Vectors
from video_harness.store.database import rows_of

_CRC_BYTES = 4
RECORD_BYTES = VECTOR_BYTES + _CRC_BYTES
# Looking them up is three times as fast as NumPy's own conversion.
_FLOAT_OF_HALF = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


def as_records(key: int, packed: bytes) -> bytes:
    vectors = (packed[start : start + VECTOR_BYTES] for start in range(0, len(packed), VECTOR_BYTES))
    return b"".join(vector + _crc(row, vector) for row, vector in zip(rows_of(key), vectors, strict=False))


def vectors_in(records: bytes, rows: Sequence[int]) -> Vectors:
    if len(records) != len(rows) * RECORD_BYTES:
        raise CatalogDamaged("it has the wrong number of vectors")
    for row, end in zip(rows, range(VECTOR_BYTES, len(records), RECORD_BYTES), strict=True):
        if _crc(row, records[end - VECTOR_BYTES : end]) != records[end : end + _CRC_BYTES]:
            raise CatalogDamaged("a vector is damaged")
    halves = np.frombuffer(records, "<u2").reshape(len(rows), RECORD_BYTES // 2)[:, :DIMENSIONS]
    return _FLOAT_OF_HALF.take(halves, mode="wrap")


def _crc(row: int, vector: bytes) -> bytes:
    return checksum(row, vector).to_bytes(_CRC_BYTES)

"""Picture vectors as they are stored: each followed by its own checksum, since a search reads them one at a time."""

from collections.abc import Sequence

import numpy as np

from video_harness.models.identity import DIMENSIONS
from video_harness.store.catalog.checksums import CatalogDamaged, checksum
from video_harness.store.clip import VECTOR_BYTES, Vectors
from video_harness.store.database import rows_of

_CRC_BYTES = 4
RECORD_BYTES = VECTOR_BYTES + _CRC_BYTES
# Looking them up is twice as fast as NumPy's own conversion.
_FLOAT_OF_HALF = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


def as_records(key: int, packed: bytes) -> bytes:
    vectors = (packed[start : start + VECTOR_BYTES] for start in range(0, len(packed), VECTOR_BYTES))
    placed = zip(rows_of(key), vectors, strict=False)
    return b"".join(vector + checksum(row, vector).to_bytes(_CRC_BYTES) for row, vector in placed)


def vectors_in(records: bytes, rows: Sequence[int]) -> Vectors:
    if len(records) != len(rows) * RECORD_BYTES:
        raise CatalogDamaged("it has the wrong number of vectors")
    stored = np.frombuffer(records, "<u2").reshape(len(rows), RECORD_BYTES // 2)
    vectors = (records[start : start + VECTOR_BYTES] for start in range(0, len(records), RECORD_BYTES))
    if [*map(checksum, rows, vectors)] != stored[:, DIMENSIONS:].view(">u4").ravel().tolist():
        raise CatalogDamaged("a vector is damaged")
    return _FLOAT_OF_HALF.take(stored[:, :DIMENSIONS], mode="wrap")

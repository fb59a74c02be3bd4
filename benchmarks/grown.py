"""Any number of made-up picture vectors that spread as real ones do, and are no easier to index.

Clusters around a few hundred real embeddings would flatter an index of cells, and their few hundred directions one that
drops dimensions. So most of each vector is a fresh draw, which varies along every direction as much as real pictures
that were not used to find that direction.
"""

import functools
from collections.abc import Collection, Iterable

import numpy as np

from benchmarks import SHARED_MEDIA, WORK_FOLDER, read_labels
from benchmarks.product import running_product
from benchmarks.text_vectors import text_vectors
from video_harness.passes.indexing import indexer
from video_harness.search.query import subject_of
from video_harness.store.catalog import Catalog
from video_harness.store.clip import Vectors

MOMENTS = 50
"""In each clip."""
SEEN_QUERIES = 50
"""The first of the held-out queries had a part in choosing the search's margin. The rest had none."""
_REAL_FILE = WORK_FOLDER / "real-pictures.npy"
_DRAWS = 32_768
# Of a subject's variance, so that kinds of scene recur and searches have hits.
_MOST_FROM_A_REAL_PICTURE = 0.7
# Of a moment's variance. Two in a clip then have a cosine of 0.65, as in a real edit, to 0.97, as in a real take.
_FROM_THE_SUBJECT = (0.3, 0.95)


@functools.cache
def real_pictures() -> Vectors:
    """One from each labelled clip and photo."""
    if not _REAL_FILE.exists():
        with running_product("belief", keep_index=True) as product:
            folders = (SHARED_MEDIA / name for name in ("footage", "photos", "scenes", "things"))
            files = product.index(*folders, passes=("picture",))
        catalog = Catalog(product.home.cache, product.home.sidecars, indexer())
        np.save(_REAL_FILE, [catalog.clip_with_vectors(file.media_id)[1][0] for file in files])
    return np.load(_REAL_FILE)


def grown_clip(number: int) -> Vectors:
    random, (mean, real, draws) = np.random.default_rng(number), _makings()
    first, second = random.integers(_DRAWS, size=(2, MOMENTS + 1))
    fresh = (draws[first] - draws[second]) * 0.5**0.5
    subject = _blend(random.choice(real), fresh[0], random.uniform(0, _MOST_FROM_A_REAL_PICTURE))
    vectors = mean + _blend(subject, fresh[1:], random.uniform(*_FROM_THE_SUBJECT))
    return vectors / np.sqrt(np.vecdot(vectors, vectors))[:, np.newaxis]


def tuning_words() -> list[str]:
    return [subject_of(row["query"]) for row in read_labels("queries.jsonl")]


def tuning_queries() -> Vectors:
    return text_vectors(*tuning_words())


def held_out_queries() -> Vectors:
    """Sentences on which the codes were not chosen."""
    return text_vectors(*(subject_of(row["query"]) for row in read_labels("photo-queries.jsonl")))


def ten_best(scores: Vectors) -> np.ndarray:
    return np.argpartition(scores, -10)[..., -10:]


def recall_of(found: Iterable[Collection[object]], truths: Iterable[Collection[object]]) -> float:
    return float(np.mean([len({*ours} & {*truth}) / len({*truth}) for ours, truth in zip(found, truths, strict=True)]))


@functools.cache
def _makings() -> tuple[Vectors, Vectors, Vectors]:
    random, mean = np.random.default_rng(0), real_pictures().mean(axis=0)
    real = random.permutation(real_pictures()) - mean
    kept_back, used = np.split(real, [len(real) // 5])
    directions = np.linalg.svd(used)[2]
    spread = (kept_back @ directions.T).std(axis=0)[:, np.newaxis] * directions
    return mean, real, random.standard_normal((_DRAWS, len(mean)), np.float32) @ spread


def _blend(first: Vectors, second: Vectors, share_of_first: float) -> Vectors:
    return share_of_first**0.5 * first + (1 - share_of_first) ** 0.5 * second

import numpy as np
import pytest

from tests.models.child import in_model_process
from tests.models.reference import PHOTOS, TEXTS, VECTORS_FILE, photo
from video_harness.models.embedding.encoders import ImageEncoder, TextEncoder
from video_harness.models.identity import DIMENSIONS

pytestmark = pytest.mark.real_embedder


def embed_references(runtime):
    image_encoder = ImageEncoder(runtime=runtime)
    return {
        "nothing": image_encoder.embed([]),
        "images": image_encoder.embed([photo(name) for name in PHOTOS]),
        "alone": image_encoder.embed([photo(PHOTOS[-1])]),
        "texts": TextEncoder(runtime=runtime).embed(TEXTS),
    }


@pytest.mark.parametrize("runtime", ["onnx", "mlx"])
def test_vectors_match_those_of_transformers(runtime, request):
    if runtime == "mlx":
        request.getfixturevalue("mlx")
    vectors = in_model_process(embed_references, runtime)

    assert vectors["nothing"].shape == (0, DIMENSIONS)
    assert vectors["alone"][0] == pytest.approx(vectors["images"][-1], abs=1e-5)
    with np.load(VECTORS_FILE) as reference:
        for kind in ("images", "texts"):
            assert vectors[kind].dtype == np.float32
            assert np.linalg.norm(vectors[kind], axis=1) == pytest.approx(1, abs=1e-5)
            least_cosine = 0.998 if (runtime, kind) == ("onnx", "images") else 0.9999  # Those are in 8 bits.
            assert (vectors[kind] * reference[kind]).sum(axis=1).min() >= least_cosine


def embed_texts(texts):
    return TextEncoder().embed(texts)


def test_the_end_of_a_text_that_is_too_long_for_the_model_counts():
    opening = "this is one of the many things that we filmed on that day, " * 6
    cat, rocket, *long_ones = in_model_process(
        embed_texts, ["a cat", "a rocket", opening + "a cat", opening + "a rocket"]
    )
    assert np.linalg.norm(long_ones, axis=1) == pytest.approx(1, abs=1e-5)
    assert long_ones[0] @ cat > long_ones[1] @ cat and long_ones[1] @ rocket > long_ones[0] @ rocket

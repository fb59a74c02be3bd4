"""Peak memory with every default pass, summed over our processes."""

from pathlib import Path

from benchmarks import report
from benchmarks.product import PeakMemory, running_product
from benchmarks.workloads import take


def peak_megabytes(path: Path) -> int:
    with running_product("memory") as product, PeakMemory(product) as peak:
        product.index(path)
    return peak.megabytes


def main() -> None:
    uhd = peak_megabytes(take("torchcodec_dog_eating_854132", "hevc", 12))
    report("4K 10-bit HEVC", f"{uhd} MB", "under 2000 MB", uhd < 2000)
    short, long = (peak_megabytes(take("sam2_04_coffee", "h264", 60 * minutes)) for minutes in (3, 8))
    report("1080p H.264, 3 and 8 minutes", f"{short} MB, {long} MB", "within 10%", long < 1.1 * short)


if __name__ == "__main__":
    main()

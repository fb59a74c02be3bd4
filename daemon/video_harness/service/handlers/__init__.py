"""One handler for each operation. Importing this package registers them all."""

from video_harness.service.handlers import editing, footage, jobs, searching

__all__ = ["editing", "footage", "jobs", "searching"]

"""One handler for each operation. Importing this package registers them all."""

from video_harness.service.handlers import asking, daemon, editing, footage, hosting, jobs, searching, watching

__all__ = ["asking", "daemon", "editing", "footage", "hosting", "jobs", "searching", "watching"]

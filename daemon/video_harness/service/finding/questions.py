"""Puts a question about a frame to the vision-language model, ahead of any queued captions."""

from video_harness.passes.tasks import AnswerQuestion
from video_harness.service.call import Call
from video_harness.service.lookup import Media, facts_of, source_of
from video_harness.service.recipes import captioner_for_question


def ask_about(call: Call, media: Media, frame: int, prompt: str, max_tokens: int) -> str:
    settings, worker = call.settings, call.resources.model_worker
    facts_of(call, media).check_frame(frame, media.whereabouts.path)
    with call.scheduler.ahead_of_queue(worker):
        captioner = captioner_for_question(settings, worker.loaded_models)
        task = AnswerQuestion(source_of(call, media), frame, prompt, captioner, settings.caption_size_px, max_tokens)
        return call.run(task, worker)

from video_harness.passes.tasks import AnswerQuestion
from video_harness.protocol.asking import Answer, Ask, Described, ListAnswers, PastAnswer
from video_harness.service.call import Call, handler
from video_harness.service.lookup import facts_of, media_named, source_of
from video_harness.service.recipes import captioner_for_question


@handler
def ask(call: Call, request: Ask) -> Described:
    media, settings, worker = media_named(call, request.file_uuid), call.settings, call.resources.model_worker
    facts = facts_of(call, media)
    facts.check_frame(request.frame, media.whereabouts.path)
    with call.scheduler.question_first():
        captioner = captioner_for_question(settings, worker.loaded_models)
        task = AnswerQuestion(
            source_of(call, media), request.frame, request.prompt, captioner, settings.caption_size_px
        )
        description = call.run(task, worker)
    call.resources.library.history.add_answer(
        PastAnswer(
            answer_id=0,
            media_id=media.media_id,
            name=media.whereabouts.path.name,
            frame=request.frame,
            timecode=facts.clock.timecode_at(request.frame),
            prompt=request.prompt,
            description=description,
        )
    )
    time_sec = round(facts.seconds_at(request.frame), 2)
    return Described(
        result=Answer(file_uuid=media.media_id, frame=request.frame, description=description, time_sec=time_sec)
    )


@handler
def list_answers(call: Call, request: ListAnswers) -> list[PastAnswer]:
    return call.resources.library.history.answers()

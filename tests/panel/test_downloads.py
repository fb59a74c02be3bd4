from types import SimpleNamespace

from resolve_plugin.panel.operations import Operations


def test_a_download_is_shown_with_its_size_from_the_start_and_only_while_it_lasts():
    said, sent = [], []
    window = SimpleNamespace(say=said.append, guarded=lambda callback, *arguments: callback(*arguments))
    Operations(SimpleNamespace(send=lambda *call: sent.append(call)), window).start("Verifying", "verify", {}, print)
    on_progress = sent[0][-1]
    for progress in (0, 0.5):
        on_progress({"stage": "downloading qwen (4.7 GB)", "download": "qwen", "progress": progress})
    on_progress({"stage": "verifying", "download": None, "progress": 0})
    assert said == [
        "Verifying…",
        "Verifying… downloading qwen (4.7 GB), 0%",
        "Verifying… downloading qwen (4.7 GB), 50%",
        "Verifying…",
    ]

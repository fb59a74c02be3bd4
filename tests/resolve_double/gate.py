"""Every API call passes through here, one at a time, to be counted, stalled or refused."""

import threading
from collections import Counter, defaultdict
from contextlib import contextmanager


class Gate:
    def __init__(self, switches, refuses_write):
        self.calls = Counter()
        self.stalled_calls = 0
        self._switches = switches
        self._refuses_write = refuses_write
        self._turn = threading.Condition()
        self._exempt_threads = []
        self._callbacks = defaultdict(list)
        self._thread = threading.local()

    def before_call(self, name, callback, nth):
        with self._turn:
            self._callbacks[name].append({"calls_left": nth, "run": callback})

    @contextmanager
    def stall(self):
        """The test's own thread may still call. A fault injected by `before_call` stalls the call it precedes."""
        exempt = None if getattr(self._thread, "in_callback", False) else threading.get_ident()
        with self._turn:
            self._exempt_threads.append(exempt)
        try:
            yield
        finally:
            with self._turn:
                self._exempt_threads.remove(exempt)
                self._turn.notify_all()

    def call(self, model, name, arguments):
        self._run_callbacks(name)
        with self._turn:
            self.calls[name] += 1
            while any(thread != threading.get_ident() for thread in self._exempt_threads):
                self.stalled_calls += 1
                self._turn.wait()
                self.stalled_calls -= 1
            method = getattr(model, name)
            if hasattr(method, "refusal") and self._refuses_write(model):
                return method.refusal
            answer = method(*arguments)
            return None if answer == [] and self._switches.empty_lists_are_none else answer

    def _run_callbacks(self, name):
        with self._turn:
            for callback in self._callbacks[name]:
                callback["calls_left"] -= 1
            due = [callback["run"] for callback in self._callbacks[name] if callback["calls_left"] == 0]
        for run in due:
            self._thread.in_callback = True
            try:
                run()
            finally:
                self._thread.in_callback = False

from collections.abc import Callable, Mapping

from grading.engine.language_model.types import EndpointUnavailableError, LanguageModel, Prompt

MAX_CONSECUTIVE_FAILURES = 2


class CircuitBreaker:
    """Wraps `model`, and sends it no more requests after MAX_CONSECUTIVE_FAILURES, so an outage costs few timeouts.

    `before_request` lets a job report that it is alive, and raise if it was cancelled.
    """

    def __init__(self, model: LanguageModel, before_request: Callable[[], object] = lambda: None) -> None:
        self.last_error = ""
        self._model = model
        self._before_request = before_request
        self._failure_count = 0

    @property
    def is_open(self) -> bool:
        return self._failure_count >= MAX_CONSECUTIVE_FAILURES

    def complete(self, prompt: Prompt, data: Mapping[str, str]) -> object:
        if self.is_open:
            raise EndpointUnavailableError(self.last_error)
        self._before_request()
        # Any other outcome, an invalid reply too, shows that the endpoint is up.
        failure_count, self._failure_count = self._failure_count, 0
        try:
            return self._model.complete(prompt, data)
        except EndpointUnavailableError as error:
            self._failure_count, self.last_error = failure_count + 1, str(error)
            raise

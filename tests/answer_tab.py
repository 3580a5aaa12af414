"""One load of a learner's answer page, which saves as static/drafts.js does."""

from uuid import uuid4

from tests.visitor import url


class AnswerTab:
    def __init__(self, learner, attempt):
        self.learner, self.attempt = learner, attempt
        self.page = learner.get("answer", attempt)
        self.fields = {name: "".join(values) for name, values in self.page.fields.items()}
        self.fields |= {"writer": uuid4().hex, "sequence": 0}

    def get_text(self, question):
        return self.fields[f"answer_{question.pk}"]

    def build_save(self, question=None, text=None):
        """Type `text`, and return the body of the autosave without sending it."""
        self.fields["sequence"] += 1
        body = {name: value for name, value in self.fields.items() if not name.startswith("answer_")}
        if question:
            self.fields[f"answer_{question.pk}"] = body[f"answer_{question.pk}"] = text
        return body

    def send_save(self, body):
        return self.learner.client.post(url("draft", self.attempt), body)

    def save(self, question=None, text=None):
        response = self.send_save(self.build_save(question, text))
        for name, state in response.json().get("answers", {}).items():
            if name in self.fields:
                version_name = name.replace("answer_", "version_")
                self.fields[name] = state.get("text", self.fields[name])
                self.fields[version_name] = state.get("version", self.fields[version_name])
        return response

    def submit(self, **changes):
        self.fields["sequence"] += 1
        return self.learner.post("answer", self.attempt, **self.fields | changes)

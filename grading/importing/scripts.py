"""Sorting a table of answers into attempts: one for each learner, and one for each answer that names nobody."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from grading.importing.tables import ListedAnswer
from tutormark.courses.person import Person, is_address, normalize_email
from tutormark.files.problems import quoted
from tutormark.text import clean_text, fold_text


@dataclass
class ListedScript:
    learner: Person
    is_anonymous: bool = False
    # By the question's id in the file.
    answers: dict[str, ListedAnswer] = field(default_factory=dict)

    @property
    def first_row(self) -> int:
        return next(iter(self.answers.values())).row.number


def sort_into_scripts(answers: Sequence[ListedAnswer]) -> list[ListedScript]:
    """A learner's name or address may stand on only some of their rows."""
    written = [(answer, _written_person(answer)) for answer in answers]
    names: dict[str, str] = {}
    emails: dict[str, set[str]] = defaultdict(set)
    for answer, person in written:
        if person.name and person.email:
            if fold_text(names.setdefault(person.email, person.name)) != fold_text(person.name):
                raise answer.row.problem(
                    _("%(address)s is also given for %(learner)s.")
                    % {"address": quoted(person.email), "learner": quoted(names[person.email])}
                )
            emails[fold_text(person.name)].add(person.email)

    scripts: dict[tuple[str, str], ListedScript] = {}
    for answer, person in written:
        known = {person.email} if person.email else emails[fold_text(person.name)]
        if len(known) > 1:
            raise answer.row.problem(
                _("several learners are named %(name)s. Add this one's e-mail address.") % {"name": quoted(person.name)}
            )
        if known:
            [email] = known
            script = scripts.setdefault(("email", email), ListedScript(Person(names.get(email, email), email)))
        elif person.name:
            script = scripts.setdefault(("name", fold_text(person.name)), ListedScript(person))
        else:
            script = scripts["answer", answer.id] = ListedScript(Person(answer.id, ""), is_anonymous=True)
        if earlier := script.answers.get(answer.question.id):
            raise answer.row.problem(
                _(
                    "%(learner)s already answered question %(id)s in row %(row)s. "
                    "Keep one answer, or give namesakes their e-mail addresses."
                )
                % {"learner": quoted(script.learner.name), "id": quoted(answer.question.id), "row": earlier.row.number}
            )
        script.answers[answer.question.id] = answer
    return list(scripts.values())


def _written_person(answer: ListedAnswer) -> Person:
    name = clean_text(answer.row.optional("learner", 254))
    email = normalize_email(answer.row.optional("email", 254))
    if email and not is_address(email):
        raise answer.row.problem(_("%(address)s is not an e-mail address.") % {"address": quoted(email)})
    return Person(name, email)

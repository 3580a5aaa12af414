"""Deciding which learner each row of an import is. Where only a name suggests one, the tutor is asked."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from enum import StrEnum

from django.db.models import Max

from tutormark.courses.directory import Directory, find_member_ids, has_conflict
from tutormark.courses.erased_learners import find_erased_rows
from tutormark.courses.models import Course, Membership, Role
from tutormark.courses.person import IDENTIFIERS, PERSON_FIELDS, Person, make_match_key
from tutormark.jobs.running import Run

# For one row. It bounds the work for a file in which thousands of rows have one name.
MAX_CANDIDATES = 20
# Questions past this many are not asked one by one. If their topic's choice does not settle them, they are NEW.
MAX_LISTED_QUESTIONS = 300


class Topic(StrEnum):
    """Why a row needs the tutor's choice. One choice, stored under the value, can settle all rows of a topic."""

    ERASED = "erased_learners"
    NAME_IN_COURSE = "names_in_course"
    NAME_IN_FILE = "names_in_file"


class Choice(StrEnum):
    SAME = "same"
    NEW = "new"
    SKIP = "skip"


@dataclass(frozen=True, eq=False)
class IdentityQuestion:
    row: int
    person: Person
    topic: Topic
    # By the choice that selects them: "member-<primary key>" or "row-<earlier row>".
    candidates: dict[str, Membership]
    # What `Choice.SAME` selects, or None where several people are possible.
    sole_candidate: Membership | None

    @property
    def field_name(self) -> str:
        """The key of this question's choice. It depends on `person`, so a choice never applies to another reading."""
        digest = hashlib.sha256(repr(astuple(self.person)).encode()).hexdigest()[:8]
        return f"learner-{self.row}-{digest}"


class LearnerResolver:
    """Resolves `people`, keyed by row number, to members. Nothing is stored until `save_members`.

    A job passes its `run`, so that a retry resolves the remaining rows as the first run did.
    """

    def __init__(self, course: Course, people: Mapping[int, Person], run: Run | None = None) -> None:
        self.course, self.people, self.run = course, people, run
        self.directory = Directory(course, list(people.values()))
        # By row. A skipped row has no entry.
        self.members: dict[int, Membership] = {}
        self.questions: list[IdentityQuestion] = []
        self.unanswered: list[IdentityQuestion] = []
        checkpoint = run.job.notes.get("learners", {}) if run else {}
        # Later members, which include those that this import created, are not candidates.
        self._last_member_id: int = (
            checkpoint["last_member_id"]
            if checkpoint
            else Membership.objects.aggregate(last=Max("pk", default=0))["last"]
        )
        # By row, the stored member that a later row may refer to.
        self._saved_ids = {int(row): pk for row, pk in checkpoint.get("saved_ids", {}).items()}
        self._name_keys = {row: make_match_key("name", person.name) for row, person in people.items()}
        self._rows_by_name: dict[str, list[int]] = defaultdict(list)
        self._identifiers_by_name: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for row, person in people.items():
            self._rows_by_name[self._name_keys[row]].append(row)
            self._identifiers_by_name[self._name_keys[row]].add(tuple(getattr(person, name) for name in IDENTIFIERS))
        self._unidentified = {row: one for row, one in people.items() if len(self.directory.find_matches(one)) != 1}
        self._possible_members = self._load_possible_members()

    def find_stored_candidates(self, row: int) -> list[Membership]:
        """Return the stored members that `row` may be: those with its identifier, or else its namesakes."""
        person = self.people[row]
        if matches := [member for member in self.directory.find_matches(person) if member.pk]:
            return matches
        namesakes = self._possible_members.get(("name", self._name_keys[row]), [])[:MAX_CANDIDATES]
        corrected = [
            member
            for field in IDENTIFIERS
            if (value := getattr(person, field))
            for member in self._possible_members.get((field, make_match_key(field, value)), [])
        ]
        # A file may still have the address or id that a tutor has since corrected.
        return [member for member in namesakes if _may_be(member, person) or member in corrected]

    def is_identified(self, row: int) -> bool:
        """Return whether an address or an id of `row` belongs to exactly one stored member."""
        return row not in self._unidentified

    def resolve(self, choices: Mapping[str, str], known_members: Mapping[int, Membership] | None = None) -> None:
        """Fill `members`, `questions` and `unanswered`. Call it once.

        `choices` is the preview's form data. `known_members` has, by row, members that other evidence identifies.
        An unanswered row becomes a new learner, or is skipped if it may be an erased one.
        """
        saved = self.directory.load_members([(str(row), pk) for row, pk in self._saved_ids.items()])
        known_members = {**{int(row): member for row, member in saved}, **(known_members or {})}
        erased_rows = find_erased_rows(self.course, self._unidentified)
        for row, person in self.people.items():
            matches = [known_members[row]] if row in known_members else self.directory.find_matches(person)
            if len(matches) == 1:
                self.members[row] = self.directory.complete(matches[0], person)
                continue
            question = self._build_question(row, is_erased=row in erased_rows)
            answer = self._get_answer(question, choices) if question else Choice.NEW
            if isinstance(answer, Membership):
                self.members[row] = self.directory.complete(answer, person)
            elif answer == Choice.NEW:
                self.members[row] = self.directory.add(person)

    def add_anonymous(self, row: int, label: str) -> Membership:
        """Give `row`, which names nobody, a member of its own."""
        self.members[row] = self.directory.anonymous(label)
        return self.members[row]

    def get_choices(self, data: Mapping[str, str]) -> dict[str, str]:
        """Return the items of the form data `data` that answer `questions`."""
        names = {name for question in self.questions for name in (question.field_name, question.topic.value)}
        return {name: data[name] for name in sorted(names) if data.get(name)}

    def save_members(self, rows: Iterable[int]) -> None:
        """Store the new members of `rows`, and any identifiers that stored members gained. Call it in a transaction."""
        rows = [row for row in rows if row in self.members]
        self.directory.keep_only(self.members[row] for row in rows)
        self.directory.save()
        if self.run:
            self._saved_ids |= {row: self.members[row].pk for row in rows if self._is_row_candidate(row)}
            saved_ids = {str(row): pk for row, pk in self._saved_ids.items()}
            self.run.note(learners={"last_member_id": self._last_member_id, "saved_ids": saved_ids})

    def _is_row_candidate(self, row: int) -> bool:
        """Return whether a later row's question may offer `row` as a candidate."""
        if row not in self.people:
            return False
        namesake_rows = self._rows_by_name[self._name_keys[row]]
        return row != namesake_rows[-1] and row in namesake_rows[:MAX_CANDIDATES]

    def _load_possible_members(self) -> dict[tuple[str, str], list[Membership]]:
        """Return, by (field, match key), the learners with a row's name or with an identifier that was corrected."""
        possible_members = defaultdict(list)
        for field in PERSON_FIELDS:
            values = (getattr(person, field) for person in self._unidentified.values())
            if keys := {make_match_key(field, value) for value in values if value}:
                for key, member in self.directory.load_members(
                    find_member_ids(self.course, field, keys, is_identifying=False)
                ):
                    if member.role == Role.LEARNER and member.pk <= self._last_member_id:
                        possible_members[field, key].append(member)
        return possible_members

    def _build_question(self, row: int, *, is_erased: bool) -> IdentityQuestion | None:
        person, name_key = self.people[row], self._name_keys[row]
        in_course = {f"member-{member.pk}": member for member in self.find_stored_candidates(row)}
        in_file = {
            f"row-{other_row}": self.members[other_row]
            for other_row in self._rows_by_name[name_key][:MAX_CANDIDATES]
            if other_row in self.members and _may_be(self.members[other_row], person)
        }
        if not (is_erased or in_course or in_file):
            return None
        topic = Topic.ERASED if is_erased else Topic.NAME_IN_FILE if in_file else Topic.NAME_IN_COURSE
        distinct = list({id(member): member for member in (in_file or in_course).values()}.values())
        # Rows with one name and different identifiers may be several people, of whom only one is the candidate.
        is_unambiguous = len(distinct) == 1 and len(self._identifiers_by_name[name_key]) == 1
        return IdentityQuestion(row, person, topic, in_course | in_file, distinct[0] if is_unambiguous else None)

    def _get_answer(self, question: IdentityQuestion, choices: Mapping[str, str]) -> Membership | Choice:
        self.questions.append(question)
        row_choice, topic_choice = choices.get(question.field_name, ""), choices.get(question.topic, "")
        if row_choice in question.candidates:
            return question.candidates[row_choice]
        # A row's choice that names no current candidate is stale, and the topic's choice must not replace it.
        choice = row_choice or topic_choice
        if choice == Choice.NEW or (choice == Choice.SKIP and question.topic == Topic.ERASED):
            return Choice(choice)
        if choice == Choice.SAME and question.sole_candidate and question.topic != Topic.ERASED:
            return question.sole_candidate
        if not topic_choice or len(self.questions) <= MAX_LISTED_QUESTIONS:
            self.unanswered.append(question)
        return Choice.SKIP if question.topic == Topic.ERASED else Choice.NEW


def _may_be(member: Membership, person: Person) -> bool:
    """Return whether nothing rules out that the namesakes `member` and `person` are one learner."""
    # Anyone can make an account under any name and address. It gets that address's results only by confirming it.
    is_unconfirmed = member.user_id is not None and not member.email
    return not has_conflict(member, person) and not (is_unconfirmed and person.email)

from tutormark.courses.models.assessments import Assessment, Change, Question, Relevance
from tutormark.courses.models.attempts import Attempt, ConflictingDraft, Mark, Release, Response
from tutormark.courses.models.courses import Area, Course, Invitation, Membership, Role
from tutormark.courses.models.history import AppendOnly
from tutormark.courses.models.identities import AbsorbedMembership, ErasedIdentifier, LearnerAlias
from tutormark.courses.models.papers import Paper, PaperItem
from tutormark.courses.models.parcels import Parcel, Preview
from tutormark.courses.models.pictures import Picture
from tutormark.courses.models.regrades import Regrade, Reply
from tutormark.courses.models.uploads import AnswersUpload, PendingUpload

__all__ = [
    "AbsorbedMembership",
    "AnswersUpload",
    "AppendOnly",
    "Area",
    "Assessment",
    "Attempt",
    "Change",
    "ConflictingDraft",
    "Course",
    "ErasedIdentifier",
    "Invitation",
    "LearnerAlias",
    "Mark",
    "Membership",
    "Paper",
    "PaperItem",
    "Parcel",
    "PendingUpload",
    "Picture",
    "Preview",
    "Question",
    "Regrade",
    "Release",
    "Relevance",
    "Reply",
    "Response",
    "Role",
]

from grading.models.batches import SureBatch, SureItem
from grading.models.reviewing import BlindVerdict, ErrorEstimate, Place, SavedComment
from grading.models.rubric_drafts import RubricDraft
from grading.models.rubric_tools import Survey, Trial
from grading.models.rubrics import Concept, Criterion, Rubric
from grading.models.suggestions import Remembered, Suggestion, SuggestionRefresh
from grading.models.training import Activation, EndpointApproval, Training
from grading.models.uploads import Upload

__all__ = [
    "Activation",
    "BlindVerdict",
    "Concept",
    "Criterion",
    "EndpointApproval",
    "ErrorEstimate",
    "Place",
    "Remembered",
    "Rubric",
    "RubricDraft",
    "SavedComment",
    "Suggestion",
    "SuggestionRefresh",
    "SureBatch",
    "SureItem",
    "Survey",
    "Training",
    "Trial",
    "Upload",
]

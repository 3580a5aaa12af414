from django.urls import path

from grading.views import audit, review, review_list, rubric_tools, training, uploads
from grading.views.bulk import concepts, groups, replacing, sure, undoing

urlpatterns = [
    path("questions/<int:pk>/review/", review.queue, name="review-queue"),
    path("questions/<int:pk>/queue/", review_list.show, name="review-list"),
    path("questions/<int:pk>/audit/", audit.show, name="review-audit"),
    path("questions/<int:pk>/second-marking/", audit.next_to_second_mark, name="second-marking"),
    path("questions/<int:pk>/comments/<int:comment>/remove/", review.forget_comment, name="saved-comment-remove"),
    path("answers/<int:pk>/second-mark/", audit.second_mark, name="second-mark"),
    path("answers/<int:pk>/second-mark/undo/", audit.undo_second_mark, name="second-mark-undo"),
    path("answers/<int:pk>/", review.review, name="review"),
    path("answers/<int:pk>/hold/", review.hold, name="review-hold"),
    path("answers/<int:pk>/skip/", review.skip, name="review-skip"),
    path("marks/<int:pk>/undo/", review.undo, name="review-undo"),
    path("questions/<int:pk>/groups/", groups.in_groups, name="review-groups"),
    path("questions/<int:pk>/groups/<int:skipped>/", groups.in_groups, name="review-groups"),
    path("questions/<int:pk>/concepts/", concepts.concept_list, name="review-concepts"),
    path("questions/<int:pk>/concepts/<int:concept_id>/", concepts.concept_list, name="review-concepts"),
    path("questions/<int:pk>/sure/", sure.sure_ones, name="review-sure"),
    path("questions/<int:pk>/sure/<int:batch_id>/", sure.check_sample, name="review-sample"),
    path("questions/<int:pk>/replace-verdicts/", replacing.replace_verdicts, name="bulk-replace"),
    path("marks/<int:pk>/undo-act/", undoing.undo, name="bulk-undo"),
    path("assessments/<int:pk>/rubric/advice/", rubric_tools.advise, name="rubric-advice"),
    path("assessments/<int:pk>/rubric/draft/", rubric_tools.draft, name="rubric-draft"),
    path("assessments/<int:pk>/rubric/model-drafts/", rubric_tools.model_draft_create, name="model-draft-create"),
    path(
        "assessments/<int:pk>/rubric/model-drafts/<int:draft_id>/", rubric_tools.model_draft_detail, name="model-draft"
    ),
    path("assessments/<int:pk>/rubric/try/", rubric_tools.start_trial, name="rubric-try"),
    path("assessments/<int:pk>/rubric/trial/", rubric_tools.trial, name="rubric-trial"),
    path("questions/<int:pk>/statements/", rubric_tools.survey, name="rubric-survey"),
    path("courses/<int:pk>/upload/", uploads.choose_files, name="upload"),
    path("uploads/<int:pk>/", uploads.preview, name="upload-preview"),
    path("courses/<int:pk>/training/", training.show, name="training"),
    path("courses/<int:pk>/training/language-model/", training.evaluation_create, name="training-evaluate"),
    path("courses/<int:pk>/training/standard/activate/", training.activate, name="training-activate"),
    path("courses/<int:pk>/training/<int:number>/activate/", training.activate, name="training-activate"),
    path("courses/<int:pk>/training/<int:number>/delete/", training.delete, name="training-delete"),
    path("courses/<int:pk>/training/<int:number>/cancel/", training.cancel, name="training-cancel"),
]

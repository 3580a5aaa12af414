from django.apps import apps

from tutormark.privacy import copies, holdings

HOW_TO_ACCOUNT = """No foreign key leads from these models to a learner, so export and erasure pass them by.
If one holds nothing of a learner's, add it to NOTHING_OF_A_LEARNER in this file. Otherwise give it a foreign key to
their membership, attempt, answer or mark, or else use `Kind.derived_from` and `Kind.forget` and add it to BY_NAME."""

# The export and the erasure look for each of these in a way of its own.
BY_NAME = {
    "accounts": "apitoken letter user",
    "axes": "accessattempt accessattemptexpiration",
    "courses": "invitation parcel piece preview",
    "grading": "rubricdraft suggestion survey training trial",
    "jobs": "filepiece",
    "knox": "authtoken",
    "labscore": "statement",
    "lti": "identity",
    "sessions": "session",
    "webhooks": "delivery",
}
NOTHING_OF_A_LEARNER = {
    "auth": "group permission",
    "axes": "accessfailurelog accesslog",
    "contenttypes": "contenttype",
    "courses": "area assessment change course erasedidentifier paper picture question relevance",
    "grading": """activation concept criterion endpointapproval errorestimate rubric savedcomment suggestionrefresh
        surebatch""",
    "jobs": "job worker",
    "labscore": "activation calibration labquestion procedure",
    "lti": "context link platform usednonce",
    "mcq": "example keyversion proposal",
    "privacy": "erasure journalentry retention",
    "shortanswer": "answerlist",
    "webhooks": "webhook",
}


def test_every_model_is_accounted_for():
    listed = [*BY_NAME.items(), *NOTHING_OF_A_LEARNER.items()]
    named = {f"{app}.{name}" for app, names in listed for name in names.split()}
    found = {*holdings.rows_of([]), *(each.model for each in copies.uploads())}
    missed = {model._meta.label_lower for model in set(apps.get_models()) - found} - named
    assert not missed, f"{HOW_TO_ACCOUNT}\n{sorted(missed)}"
    assert not named & {model._meta.label_lower for model in found}

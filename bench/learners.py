"""Time the pages that search a course's learners by name.

python bench/learners.py [LEARNER_COUNT]
"""

import os
import sys
import timeit
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django

sys.path.insert(0, str(Path(__file__).parent.parent))

REPEAT_COUNT = 5


def measure_pages(learner_count: int) -> None:
    from django.core.management import call_command

    from tests.exports import preview
    from tests.visitor import Visitor, url
    from tutormark.accounts.models import User
    from tutormark.courses import people
    from tutormark.courses.models import Course, Membership, Role

    call_command("migrate", verbosity=0)
    tutor, course = Visitor(User.objects.create_user("tutor")), Course.objects.create(title="Bench")
    tutor.client.defaults["HTTP_HOST"] = "localhost"
    people.appoint_first_tutor(course, tutor.user)
    learners = Membership.objects.bulk_create(
        Membership(course=course, role=Role.LEARNER, name=f"Learner {index}") for index in range(learner_count)
    )
    table = "Name,Why?\n" + "".join(f"{learner.name},Because.\n" for learner in learners[:30])
    paths = {
        "people": url("people", course),
        "people, searched": url("people", course) + "?q=learner+7",
        "learner": url("learner", course, learners[0]),
        "namesakes to merge": url("learner-merge-choice", course, learners[0]),
        "preview of 30 namesakes": preview(tutor, course, table).path,
    }
    for label, path in paths.items():
        assert tutor.client.get(path).status_code == 200
        durations = timeit.repeat(lambda path=path: tutor.client.get(path), number=1, repeat=REPEAT_COUNT)
        print(f"{label:26}{1000 * median(durations):7.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as data_directory:
        os.environ.update(TUTORMARK_DATA=data_directory, DJANGO_SETTINGS_MODULE="tutormark.settings", DATABASE_URL="")
        django.setup()
        measure_pages(int(sys.argv[1]) if sys.argv[1:] else 20_000)

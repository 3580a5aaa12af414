"""A site that each release has stored must open whole in this one. `remake_stored_site.py` stores one."""

import html
import json
import re
from collections import Counter
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.urls import resolve

from tests.tutormark.hosting.backups.contents import STORED, marks_and_totals, tuned_models
from tests.visitor import Visitor
from tutormark.accounts.models import User
from tutormark.courses.models import Attempt, Question, Role
from tutormark.hosting.backups import archive, rows

MAIN_PAGES = {
    Role.TUTOR: {"course", "assessment", "people", "gradebook", "question-edit", "question-answers", "release"},
    Role.LEARNER: {"course", "result"},
}
VISITS_TO_A_ROUTE = 3
# An upload's bytes are now in a parcel.
MOVED = {"exchange_import": ["data"], "mcq_upload": ["key_data", "answers_data"]}


def records(columns, lines):
    return [dict(zip(columns, json.loads(line), strict=True)) for line in lines.splitlines()]


def assert_every_row_is_there(stored):
    """A migration that renames or rewrites a column has to teach this test how."""
    models = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    with ZipFile(stored) as zipped:
        for table, columns in json.loads(zipped.read(archive.MANIFEST))["columns"].items():
            rows.write(models[table], lines := BytesIO())
            key = models[table]._meta.pk.attname
            now = {row[key]: row for row in records(rows.columns(models[table]), lines.getvalue())}
            for row in records(columns, zipped.read(archive.table_member(table))):
                assert not any(row.pop(column, "") for column in MOVED.get(table, []))
                assert row.items() <= now[row[key]].items(), table


def routes_opened_by(user):
    """Following links from the first page, every one of which must open."""
    client, paths, visits = Visitor(user).client, ["/"], Counter()
    for path in paths:
        reply = client.get(path, follow=True)
        assert reply.status_code == 200, path
        if reply["Content-Type"].startswith("text/html"):
            for link in map(html.unescape, re.findall(r'<a [^>]*href="(/(?!static/)[^"#?]*)"', reply.text)):
                if link not in paths and visits[route := resolve(link).url_name] < VISITS_TO_A_ROUTE:
                    visits[route] += 1
                    paths.append(link)
    return set(visits)


@pytest.mark.parametrize("version", sorted(path.stem for path in STORED.glob("*.zip")) or ["none is stored"])
def test_an_earlier_versions_site_opens_whole(version, command):
    command("restore", STORED / f"{version}.zip")

    assert_every_row_is_there(STORED / f"{version}.zip")
    assert marks_and_totals() == json.loads((STORED / f"{version}.json").read_text())
    assert list(tuned_models().values()) == [bytes(range(256))]
    for role, pages in MAIN_PAGES.items():
        assert routes_opened_by(User.objects.get(username=role)) >= pages
    attempt = Attempt.objects.filter(learner__user__username=Role.LEARNER, release__isnull=False).first()
    assert f"{attempt.release.total.normalize():f}%" in Visitor(attempt.learner.user).get("result", attempt).text

    result_page = Visitor(attempt.learner.user).get("result", attempt).text
    Question.objects.update(text="Reworded", explanation="Explained")
    assert Visitor(attempt.learner.user).get("result", attempt).text == result_page

"""Model-written exports of one small quiz, as each system lays them out, and what a tutor does with them."""

import csv
import io

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.quiz import FIRE, SALT

GASES = "Which of these are gases?"
GAS_OPTIONS = ["Oxygen*", "Iron", "Steam, when hot*"]

# In each, Nia answers well and Sam leaves the second question empty.
MOODLE = """\
Last name,First name,Email address,Status,Started,Completed,Duration,Grade/5.00,Response 1,Response 2,Response 3
Okafor,Nia,Nia@example.org,Finished,6 May 2025  9:48 AM,6 May 2025  9:50 AM,2 mins,Not yet graded,\
It evaporates.,Fuel and oxygen.,"Steam, when hot; Oxygen"
Reyes,Sam,sam@example.org,Finished,6 May 2025  9:51 AM,6 May 2025  9:54 AM,3 mins,Not yet graded,'- Boil it,-,Iron
"""
CANVAS = f"""\
name,id,sis_id,section,section_id,section_sis_id,submitted,attempt,"13: {GASES}",1.0,11: {SALT},1.0,12: {FIRE},3.0,\
n correct,n incorrect,score
Nia Okafor,501,S1,A,7,,2025-05-06 09:50:00 UTC,1,"Oxygen,Steam\\, when hot",1.0,It evaporates.,0.5,Fuel and oxygen.,0.0,1,2,1.5
Sam Reyes,502,S2,A,7,,2025-05-06 09:54:00 UTC,1,Iron,0.0,- Boil it,0.0,,0.0,0,3,0.0
"""  # noqa: E501
GOOGLE = f"""\
Timestamp,Username,Total score,Your name,Your name [Score],Your name [Feedback],{SALT},{SALT} [Score],\
{SALT} [Feedback],2. {FIRE},2. {FIRE} [Score],2. {FIRE} [Feedback],{GASES},{GASES} [Score],{GASES} [Feedback]
2025/05/06 9:50:00 AM GMT+1,nia@example.org,1.00 / 5,Nia Okafor,-- / 0,,It evaporates.,-- / 1,,\
Fuel and oxygen.,3.00 / 3,Well put.,"Oxygen;Steam, when hot",1.00 / 1,
2025/05/06 9:54:00 AM GMT+1,sam@example.org,0.00 / 5,Sam Reyes,-- / 0,,- Boil it,-- / 1,,,-- / 3,,Iron,0.00 / 1,
"""
MICROSOFT = f"""\
ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,Name2,Points - Name2,Feedback - Name2,\
{SALT},Points - {SALT},Feedback - {SALT},{FIRE},Points - {FIRE},Feedback - {FIRE},{GASES},Points - {GASES}
1,45783.40,45783.41,anonymous,,1,,Nia Okafor,,,It evaporates.,,,Fuel and oxygen.,,,"Oxygen;Steam, when hot;",1
2,45783.41,45783.42,anonymous,,0,,Sam Reyes,,,- Boil it,,,,,,Iron;,0
"""
PLAIN = """\
Student,Class,Q1,Q2,Q3
Nia Okafor,7B,It evaporates.,Fuel and oxygen.,"a, c"
Sam Reyes,7B,- Boil it,,B
"""
ANSWERS = [("Nia Okafor", ["It evaporates.", "Fuel and oxygen.", "AC"]), ("Sam Reyes", ["- Boil it", "", "B"])]


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def preview(tutor, course, data, name="class_test.csv"):
    return tutor.post("import", course, file=SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data))


def preview_into(tutor, assessment, data):
    return tutor.send(preview(tutor, assessment.course, data), into=assessment.pk, refresh="")


def stored(assessment):
    """Each attempt's learner and answers."""
    return [
        (attempt.learner.name, [each.text for each in attempt.responses.order_by("question__number")])
        for attempt in assessment.attempts.all()
    ]

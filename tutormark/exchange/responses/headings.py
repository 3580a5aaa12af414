"""What headings mean, in the languages that we know them in. Any other is guessed at, and the tutor has the say."""

import re
from collections.abc import Sequence

from tutormark.courses.person import is_address
from tutormark.exchange.responses.columns import Column, Use
from tutormark.files.reading import plain_heading
from tutormark.text import clean_text, fold_text, normalize_text


def words(listed: str) -> frozenset[str]:
    return frozenset(plain_heading(word) for word in listed.split(","))


USES = {
    Use.NAME: words(
        "name, full name, your name, your full name, what is your name, first and last name, name and surname, learner,"
        "learner name, student, student name, student's name, student's full name, pupil, participant, candidate,"
        "display name, vollständiger name, schüler, nom complet, nom et prénom, élève, étudiant, nombre completo,"
        "nombre y apellidos, alumno, estudiante, nome completo, nome e cognome, studente, aluno, naam,"
        "фио, 名前, 氏名, 姓名"
    ),
    Use.FIRST_NAME: words(
        "first name, given name, forename, vorname, prénom, nombre, nome, voornaam, imię, имя, förnamn, etunimi, 名"
    ),
    Use.LAST_NAME: words(
        "last name, surname, family name, nachname, familienname, nom, nom de famille, apellido, apellidos, cognome,"
        "sobrenome, apelido, achternaam, nazwisko, фамилия, efternamn, sukunimi, 姓"
    ),
    Use.EMAIL: words(
        "email, email address, mail, your email, your email address, student email, e-mail-adresse, courriel,"
        "adresse de courriel, adresse e-mail, adresse de messagerie, correo, correo electrónico, dirección de correo,"
        "dirección de correo electrónico, indirizzo email, endereço de email, e-mailadres, メール, メールアドレス"
    ),
    Use.STUDENT_ID: words(
        "id number, student id, student number, student id number, student no, learner id, candidate number, roll no,"
        "roll number, sis id, sis user id, matrikelnummer, id-nummer, numéro d'identification, numéro étudiant,"
        "número de id, matricola, matrícula, studentnummer, 学籍番号"
    ),
    Use.CANVAS_ID: words("canvas id, canvas user id"),
    Use.ROLE: words("role, roles, rolle, rollen, rôle, rôles, rol, ruolo"),
}
TIMESTAMP = words(
    "timestamp, zeitstempel, horodateur, horodatage, marca temporal, marca de tiempo, informazioni cronologiche,"
    "carimbo de data/hora, tijdstempel, sygnatura czasowa, отметка времени, zaman damgası, タイムスタンプ, 时间戳记"
)
START_TIME = words("start time, startzeit, heure de début, hora de inicio, hora de início, ora di inizio, 開始時刻")
STATE = words("state, status, état, statut, estado, stato")
MARK = words(
    "mark, marks, score, points, grade, punkte, punktzahl, note, nota, puntos, puntuación, punteggio, pontos, 点数"
)
COMMENT = words("feedback, comment, comments, kommentar, commentaire, commentaires, comentarios, commento")
TOTAL = words(
    "total, total score, total points, total marks, percent, percentage, result, quiz feedback, gesamtpunktzahl,"
    "score total, total des points, puntuación total, total de puntos, punteggio totale, pontuação total, 合計点数"
)
# Said of an attempt or a person, and of no use here.
ASIDES = words(
    "id, no, nr, number, row, user, username, user id, login, login id, sis login id, class, group, groups, section,"
    "course, cohort, year, school, institution, department, city, city/town, country, phone, date, time, attempt,"
    "started, started on, completed, submitted, completion time, last modified time, grade posted time, time taken,"
    "duration, last access, question id, answer id, concept id,"
    " klasse, gruppe, gruppen, datum, nutzername, classe, groupe, nom d'utilisateur, grupo, fecha"
)
KNOWN = frozenset().union(*USES.values(), TIMESTAMP, START_TIME, STATE, MARK, COMMENT, TOTAL, ASIDES)
NUMBERED = re.compile(
    r"(?:q|question|item|response|answer|frage|aufgabe|antwort|réponse|pregunta|respuesta|domanda|risposta|vraag)?"
    r"(\d{1,4})"
)
NOBODY = {"", "-", "n/a", "anonymous", "anonym", "anonyme", "anónimo", "anonimo"}
# How many of a column's cells are looked at to tell what it holds.
LOOKED_AT = 20


def is_known(heading: str) -> bool:
    return len(heading) < 100 and plain_heading(heading) in KNOWN


def guess_uses(columns: Sequence[Column], *, has_answers: bool) -> None:
    """With `has_answers`, a column that says nothing known of the learner is taken for a question."""
    taken = {column.use for column in columns}
    for column in columns:
        if column.use != Use.NONE:
            continue
        use = _personal_use(column)
        if use and use not in taken and names_somebody(column):
            column.use = use
            taken.add(use)
        elif has_answers and column.heading and not use and not is_known(column.heading):
            column.use, column.number = Use.ANSWERS, number_in(column.heading)
            column.wording = column.heading if column.number is None else ""


def _personal_use(column: Column) -> Use | None:
    # Microsoft Forms numbers a question that repeats a heading of its own: Name2.
    name = re.sub(r"^(name|email)\d$", r"\1", plain_heading(column.heading))
    named = next((use for use, names in USES.items() if name in names), None)
    first = [normalize_text(cell) for cell in column.filled[:LOOKED_AT]]
    holds_addresses = first and all(map(is_address, first)) and (len(set(first)) > 1 or name in ASIDES)
    return Use.EMAIL if holds_addresses else named


def is_nobody(cell: str) -> bool:
    # Na is a name.
    return clean_text(cell) == "NA" or fold_text(cell) in NOBODY


def names_somebody(column: Column) -> bool:
    return not all(map(is_nobody, column.cells.values()))


def number_in(heading: str) -> int | None:
    """Of a heading that only numbers a question, such as Q3."""
    numbered = NUMBERED.fullmatch(plain_heading(heading))
    return int(numbered[1]) if numbered else None

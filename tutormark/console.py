"""The `tutormark` command."""

import os
import sys
from importlib.metadata import version

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, execute_from_command_line, load_command_class

from tutormark.files.problems import FileProblem

HELP = """\
usage: tutormark COMMAND [OPTIONS]

Run a site
  demo                Try it on a sample course
  serve               Start your own site, with its workers
  web, worker         Start one part alone, for a site on several machines

Look after a site
  doctor              Check the database, broker, workers, e-mail, disk and models
  backup              Save the whole site in one file, while it runs
  restore             Check a backup, and make it this site
  migrate             Back up the database, and bring it up to this version
  move_to_postgresql  Move a SQLite site to PostgreSQL
  models              Download the marking models, also for a machine with no internet
  changepassword      Set someone's password
  export_learner      Write all that is held about one learner to a file
  erase_learner       Erase one learner from every course

Work on files, with no site
  grade               Pre-mark a table of open answers against a rubric
  items               Score a choice test, and analyse its questions
  gpnn                Learn an expert's judgement of choice patterns
  calibrate           Learn a lab procedure's weights from experts' scores
  inspect             Say what a question bank or a response export holds

`tutormark COMMAND --help` gives a command's options. `tutormark help --commands` also lists Django's.
"""
# Commands that need nothing of the site, with their apps. Loading the site would take longer than their work.
STANDALONE = {"items": "mcq", "gpnn": "mcq", "calibrate": "labscore"}


def main() -> None:
    # They still work, but would bury each command's own options in its help.
    BaseCommand.suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }
    try:
        match sys.argv[1:]:
            case [] | ["help" | "-h" | "--help"]:
                print(HELP, end="")
            case ["version" | "--version"]:
                print(version("tutormark"))
            case [name, *_] if name in STANDALONE:
                settings.configure(USE_I18N=False)
                load_command_class(STANDALONE[name], name).run_from_argv(["tutormark", *sys.argv[1:]])
            case arguments:
                _run_on_site(arguments)
    except KeyboardInterrupt:
        sys.exit(130)


def _run_on_site(arguments: list[str]) -> None:
    from django.db import DatabaseError

    if arguments[0] not in ("grade", "models"):
        # Somebody else may have made the data folder, open to all. Each file in it is private even then.
        os.umask(0o077)
    _load_settings(is_demo=arguments[0] == "demo")
    if arguments[0] == "web":
        from tutormark.hosting.frugality import hold_little

        hold_little()
    try:
        execute_from_command_line(["tutormark", *arguments])
    except (DatabaseError, FileProblem) as error:
        from tutormark.hosting.check_ups import database_problem

        if "--traceback" in arguments:
            raise
        sys.exit(database_problem(error) if isinstance(error, DatabaseError) else str(error))


def _load_settings(*, is_demo: bool) -> None:
    from tutormark.hosting import variables

    variables.drop_empty()
    if mistakes := list(variables.mistakes()):
        sys.exit("\n".join(mistakes))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutormark.settings")
    # The settings choose the data folder before any command runs, and child processes inherit the choice.
    if is_demo:
        os.environ["TUTORMARK_DEMO"] = "1"
    try:
        settings.DATA_DIR  # noqa: B018 (the first use loads them)
    except OSError as error:
        sys.exit(f"The data folder can't be used: {error}. Name another in TUTORMARK_DATA.")
    except ImproperlyConfigured as error:
        sys.exit(str(error))

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tutormark.exchange import recognising
from tutormark.files.encodings import add_encoding_argument
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source, get_encoding_notices


class Command(BaseCommand):
    help = "Read a question bank or a response export as the import page would, store nothing, and print JSON."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        add_encoding_argument(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            source = Source.from_path(file, options["encoding"])
            contents = recognising.read(source)
            counts = contents.counts()
        except FileProblem as problem:
            raise CommandError(problem) from None
        for notice in get_encoding_notices([source]):
            self.stderr.write(notice, str)
        problems = [asdict(problem) for problem in contents.problems]
        self.stdout.write(json.dumps({"format": contents.format, **counts, "problems": problems}, indent=2))

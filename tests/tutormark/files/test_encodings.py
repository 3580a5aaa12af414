import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from tests import banks
from tests.sample_files import SAMPLE_DIRECTORY, read_sample
from tutormark.files.reading import Source, plain_heading, read_table


def run_items(output_directory, key, responses, *options):
    stderr = io.StringIO()
    call_command("items", "--key", key, "--responses", responses, "--out", output_directory, *options, stderr=stderr)
    return {path.name: path.read_bytes() for path in output_directory.iterdir()}, stderr.getvalue()


def test_items_cp1252_responses_give_same_output_as_utf8(tmp_path):
    (utf8_path := tmp_path / "utf8.csv").write_bytes(read_sample("accents-cp1252.csv").decode("cp1252").encode())
    key = SAMPLE_DIRECTORY / "accents-key.csv"
    expected, _ = run_items(tmp_path / "utf8", key, utf8_path)
    actual, messages = run_items(tmp_path / "cp1252", key, SAMPLE_DIRECTORY / "accents-cp1252.csv")
    assert actual == expected
    assert "accents-cp1252.csv is not UTF-8, and was read as Windows-125" in messages


def test_items_encoding_flag_applies_only_to_legacy_file(tmp_path):
    (key := tmp_path / "key.csv").write_bytes("item,key\nЯ,A\n".encode())
    (responses := tmp_path / "responses.csv").write_bytes("Я\nA\n".encode("cp1251"))
    with pytest.raises(CommandError, match=r"no column named Я.* was read as .* --encoding"):
        run_items(tmp_path / "detected", key, responses)
    files, _ = run_items(tmp_path / "stated", key, responses, "--encoding", "cp1251")
    assert "Я,1.0" in files["items.csv"].decode()


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_items_unknown_encoding_is_refused(tmp_path, name):
    with pytest.raises(CommandError, match="is not a text encoding"):
        run_items(tmp_path, "key.csv", "responses.csv", "--encoding", name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Вода испаряется", "cp1251"),
        ("Το νερό εξατμίζεται", "cp1253"),
        ("Łukasz mówi, że woda paruje się", "cp1250"),
        ("水が蒸発する", "cp932"),
        ("Вода", "utf-16"),
    ],
)
def test_read_table_other_scripts_are_still_detected(text, encoding):
    [row] = read_table(Source("a.csv", f"id;answer\n1;{text}\n".encode(encoding)), ["id", "answer"])
    assert row.cells["answer"] == text


def test_import_chosen_encoding_is_named_in_preview_and_used_by_job(course, tutor, work):
    file = SimpleUploadedFile("roster.csv", "Name;Email\nЯ;ya@example.org\n".encode("cp1251"))
    page = tutor.post("import", course, file=file, encoding="windows-1251")
    assert "roster.csv is not UTF-8, and was read as windows-1251" in page.text
    tutor.send(page)
    work()
    assert course.members.get(email="ya@example.org").name == "Я"


def test_calibrate_decomposed_expert_name_gives_same_scores(tmp_path):
    outputs = []
    for name in ("expert-nfc.csv", "expert-nfd.csv"):
        inputs = {"steps": "steps.csv", "sessions": name, "predict": "new.csv"}
        options = [f"--{option}={SAMPLE_DIRECTORY / file}" for option, file in inputs.items()]
        call_command("calibrate", *options, f"--out={tmp_path / name}")
        outputs.append((tmp_path / name).read_text())
    assert outputs[0] == outputs[1]


def test_plain_heading_devanagari_vowel_signs_are_kept():
    assert plain_heading("काम") != plain_heading("कीमा")


def test_bank_skipped_type_is_named_in_words():
    bank = banks.read(banks.MOODLE_XML.replace('type="numerical"', 'type="ddwtos"'))
    assert "no questions of the type “drag and drop into text”" in banks.reasons(bank)

import pytest

from tutormark.hosting import variables

GOOD = {
    "TUTORMARK_DATA": ["~/not/made/yet", "."],
    "TUTORMARK_PORT": ["8000", ""],
    "TUTORMARK_URL": ["https://marks.example.org/", "http://[::1]:8000"],
    "TUTORMARK_TIME_ZONE": ["Europe/Rome", "UTC"],
    "TUTORMARK_WEBHOOK_NETWORKS": ["127.0.0.1, 10.20.0.1/16"],
    "EMAIL_FROM": ["Marks <marks@example.org>"],
    "EMAIL_URL": ["smtp://localhost", "smtp+tls://me%40example.org:a%2Fb@mail.example.org:587"],
    "DATABASE_URL": ["postgres://me:secret@db:5432/marks?sslmode=require", "postgresql:///marks", "sqlite:////a/b.db"],
    "BROKER_URL": ["redis://queue", "rediss://:secret@queue:6380/2"],
}
BAD = {
    "TUTORMARK_DATA": [__file__, f"{__file__}/inside"],
    "TUTORMARK_MODELS": [__file__],
    "TUTORMARK_PORT": ["eighty", "70000"],
    "TUTORMARK_URL": ["marks.example.org", "https://example.org/marks", "https://", "https://example.org:x"],
    "TUTORMARK_TIME_ZONE": ["Rome", "Europe", "../Rome"],
    "TUTORMARK_WEBHOOK_NETWORKS": ["lms.example.org", "10.0.0.0/99"],
    "TUTORMARK_PROXY": ["nginx"],
    "TUTORMARK_LLM_URL": ["http://127.0.0.1:8080/v1"],
    "TUTORMARK_LLM_KEY": ["secret\n"],
    "TUTORMARK_LLM_TIMEOUT": ["0", "600", "nan", "slow"],
    "EMAIL_FROM": ["marks"],
    "EMAIL_URL": ["mail.example.org:25", "smtp://me:secret/1@mail.example.org", "smtps://mail.example.org:465"],
    "DATABASE_URL": ["marks", "mysql://me:secret@db/marks", "postgres://me:secret@db:x/marks", "postgres://db"],
    "BROKER_URL": ["queue:6379", "redis://:secret@queue/first", "amqp://queue", "sentinel://queue"],
}


def mistakes_with(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    variables.drop_empty()
    return list(variables.mistakes())


@pytest.mark.parametrize(("name", "value"), [(name, value) for name in GOOD for value in GOOD[name]])
def test_a_good_value_passes(monkeypatch, name, value):
    assert mistakes_with(monkeypatch, name, value) == []


@pytest.mark.parametrize(("name", "value"), [(name, value) for name in BAD for value in BAD[name]])
def test_a_wrong_value_is_named_and_not_repeated(monkeypatch, name, value):
    [message] = mistakes_with(monkeypatch, name, value)
    assert message.startswith(f"{name} can't be used")
    assert "secret" not in message

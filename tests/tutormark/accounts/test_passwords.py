import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests.visitor import Visitor
from tutormark import settings as production_settings
from tutormark.accounts.models import User

PASSWORD, NEW_PASSWORD = "tide-pool-lantern", "salt-marsh-heron"


@pytest.fixture
def laptop(db, settings):
    """A browser that is signed in to an account with a hash in the format of version 0.1.0."""
    settings.PASSWORD_HASHERS = production_settings.PASSWORD_HASHERS
    encoded = PBKDF2PasswordHasher().encode(PASSWORD, "a-salt-of-22-characters", iterations=1000)
    return Visitor(User.objects.create(username="lena", password=encoded))


def sign_in(visitor, password=PASSWORD):
    return visitor.post("login", username="lena", password=password).path == "/"


def test_sign_in_pbkdf2_hash_is_upgraded_and_other_session_survives(laptop):
    assert not sign_in(Visitor(), "guess")
    assert sign_in(Visitor())
    assert User.objects.get().password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert sign_in(Visitor())
    assert laptop.get("home").path == "/"


def test_password_change_after_upgrade_ends_other_sessions(laptop):
    sign_in(phone := Visitor())
    phone.post("password_change", old_password=PASSWORD, new_password1=NEW_PASSWORD, new_password2=NEW_PASSWORD)
    assert (phone.get("home").path, laptop.get("home").path) == ("/", "/accounts/login/")

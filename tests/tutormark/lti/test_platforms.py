import re

import pytest
from jwcrypto.jwk import JWK

from tests.visitor import url
from tutormark.lti.models import Platform

MOODLE = {
    "name": "College Moodle",
    "origins": " https://Moodle.example.org/my/ \r\n\r\nhttps://learn.example.org",
    "issuer": "https://moodle.example.org",
    "client_id": " abc ",
    "deployments": "1, 2",
    "keys_url": "https://moodle.example.org/mod/lti/certs.php",
    "token_url": "https://moodle.example.org/mod/lti/token.php",
    "login_url": "https://moodle.example.org/mod/lti/auth.php",
    "is_active": "on",
}


@pytest.fixture
def administrator(tutor):
    tutor.user.is_superuser = True
    tutor.user.save()
    return tutor


def test_registering_publishes_a_key_that_edits_keep(administrator, client):
    administrator.post("lti-platform-create", **MOODLE)
    platform = Platform.objects.get()
    assert (platform.client_id, platform.deployments) == ("abc", "1\n2")
    assert platform.origins == "https://moodle.example.org\nhttps://learn.example.org"
    (key,) = client.get(url("lti-keys")).json()["keys"]
    assert key.keys() == {"alg", "e", "kid", "kty", "n", "use"}
    assert "Renamed" in administrator.send(administrator.get("lti-platform-edit", platform), name="Renamed").text
    assert client.get(url("lti-keys")).json()["keys"] == [key]
    assert "already registered" in administrator.post("lti-platform-create", **MOODLE).text


@pytest.mark.parametrize(
    "change",
    [
        {"token_url": "http://moodle.example.org/token"},
        {"origins": "*"},
        {"origins": "https://a;b@moodle.example.org"},
        {"origins": "moodle.example.org"},
    ],
)
def test_an_address_has_to_be_whole_and_secure(administrator, change):
    assert "starts with https://" in administrator.post("lti-platform-create", **MOODLE | change).text
    assert not Platform.objects.exists()


def test_only_an_administrator_registers(tutor):
    assert tutor.get("lti-platforms").status == tutor.post("lti-platform-create", **MOODLE).status == 403
    assert not Platform.objects.exists()


def test_a_launch_does_not_open_the_administrators_pages(administrator, arrive):
    tess = arrive("tess")
    assert "Questions" in tess.send(tess.page, password="tide-pool-lantern").text
    assert tess.get("lti-platforms").status == tess.get("lti-platform-edit", Platform.objects.get()).status == 403


def test_platform_page_shows_pem_of_published_key(administrator, client):
    administrator.post("lti-platform-create", **MOODLE)
    page = administrator.get("lti-platform-edit", Platform.objects.get())
    pem = re.search(r'data-copy="(-----BEGIN PUBLIC KEY[^"]+)"', page.html)[1]
    assert JWK.from_pem(pem.encode())["n"] == client.get(url("lti-keys")).json()["keys"][0]["n"]
    assert "PRIVATE" not in page.html

import re
from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_systemd_unit_pulls_in_network_target():
    unit = ConfigParser()
    unit.read(ROOT / "deploy" / "tutormark.service")
    assert all("network-online.target" in unit["Unit"].get(option, "") for option in ("Wants", "After"))


def test_compose_file_trusts_proxy_and_publishes_only_on_loopback():
    text = (ROOT / "compose.yaml").read_text()
    assert 'TUTORMARK_PROXY: "*"' in text
    assert re.findall(r"ports: (.*)", text) == ['["127.0.0.1:8000:8000"]']

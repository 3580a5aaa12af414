import os
import subprocess
import sys

LOAD_THE_SITE = """
import sys
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

get_wsgi_application()
get_resolver().url_patterns
print(*sorted({"grading.views.review", "scipy", "torch", "transformers"} & sys.modules.keys()))
"""


def test_the_web_process_imports_no_heavy_library():
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tutormark.settings"}
    imported = subprocess.check_output([sys.executable, "-c", LOAD_THE_SITE], env=environment, text=True)
    assert imported.split() == ["grading.views.review"]

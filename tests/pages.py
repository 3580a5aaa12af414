"""Reading a response as a person and a browser would."""

from collections import defaultdict
from html.parser import HTMLParser


class Page(HTMLParser):
    """`text` is what shows, and `fields` is what its forms would send untouched."""

    def __init__(self, response):
        super().__init__()
        self.status = response.status_code
        self.path = response.request["PATH_INFO"]
        self.html = response.text
        self.fields = defaultdict(list)
        self.confirmation = None
        self._words = []
        self._textarea = self._select = None
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    @property
    def is_reading(self):
        """It waits for a worker to read a large file."""
        return 'id="reading"' in self.html

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "textarea":
            self._textarea = attrs["name"]
            self.fields[self._textarea] = [""]
        elif tag == "button" and attrs.get("name") == "confirmed":
            self.confirmation = attrs["value"]
        elif tag == "select":
            self._select = attrs["name"]
        elif tag == "option" and "selected" in attrs:
            self.fields[self._select] = [attrs["value"]]
        elif tag == "input" and "name" in attrs:
            is_sent = "checked" in attrs or attrs.get("type") not in ("checkbox", "radio")
            if is_sent:
                self.fields[attrs["name"]].append(attrs.get("value", "on" if "checked" in attrs else ""))

    def handle_endtag(self, tag):
        self._textarea = None

    def handle_data(self, data):
        self._words.append(data)
        if self._textarea:
            self.fields[self._textarea] = [data.removeprefix("\n")]

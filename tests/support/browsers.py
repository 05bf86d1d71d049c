"""A test client that sends forms as a browser does, with the page's CSRF token."""

import copy
import re

from django.test import Client


class Browser(Client):
    def __init__(self, person=None):
        super().__init__(enforce_csrf_checks=True)
        if person:
            self.force_login(person)

    def fill(self, page, **fields):
        """Open a page, and return these fields with its token. Posting them twice is a second tap."""
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(page).text)[1]
        return {"csrfmiddlewaretoken": token, **fields}

    def post_and_lose_response(self, path, form):
        """Send a form and drop the response's cookies, as a browser does when a second tap comes first."""
        cookies = copy.deepcopy(self.cookies)
        response = self.post(path, form)
        self.cookies = cookies
        return response

import pytest


@pytest.fixture
def api(client, db):
    """Make a request, check its status, and return its JSON. An error must be a problem document."""

    def call(path, body=None, *, status=None, **options):
        if body is None:
            response = client.get(f"/api/v1/{path}", **options)
        else:
            response = client.post(f"/api/v1/{path}", body, content_type="application/json", **options)
        assert response.status_code == status if status else response.status_code in (200, 201), response.text
        call.last = response
        if response.status_code >= 400:
            assert response["Content-Type"] == "application/problem+json"
            assert response.json()["status"] == status
            assert response.json()["detail"]
        return response.json()

    return call

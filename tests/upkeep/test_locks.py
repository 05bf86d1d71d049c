import pytest
from django.db import connection, transaction

from mindpixel.db import locks

pytestmark = pytest.mark.django_db(transaction=True)


def is_free():
    with locks.site_lock("example", wait=False) as held:
        return held


def test_a_lock_outlasts_its_holders_commits_and_is_released_after_an_error():
    with pytest.raises(ZeroDivisionError), locks.site_lock("example"):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        assert not is_free()
        raise ZeroDivisionError
    assert is_free()

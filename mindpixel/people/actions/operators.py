"""Making sure that a site with an operator always keeps one."""

from mindpixel.core.errors import Conflict
from mindpixel.people.models import Person


def require_another_operator(person: Person) -> None:
    """Raise `Conflict` if the person is the only operator who can sign in.

    Call it in the transaction that demotes or deletes them. It locks the operators, so that two of them
    cannot step down at the same moment.
    """
    operators = Person.objects.filter(
        is_active=True, is_staff=True, is_superuser=True, username__isnull=False
    )
    if list(operators.order_by("pk").select_for_update(no_key=True)) == [person]:
        raise Conflict(
            f"Nothing was changed, because {person} is the site’s only operator. First make another account "
            "an operator, under People in the admin or with “mindpixel account NAME --operator”."
        )

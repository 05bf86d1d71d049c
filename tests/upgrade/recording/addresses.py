"""Choose the addresses whose answers are recorded. Each is paired with the visitor who asks for it."""

import re

# The admin's inner addresses are left out, because they hold the names of internal models.
LIST_ROUTES = """
import django
django.setup()
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver
for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
    if not route.startswith("admin/") or route in ("admin/", "admin/login/"):
        print(route)
"""
ROOM_TABLES = {
    "mist": ("scores", "answers"),
    "study": ("answers", "ratings", "subjects"),
    "game": ("verdicts", "messages"),
}
SEARCHES = ("q=marmot", "q=水", "language=ar", "topic=food", "limit=5")


def documents(site, notes):
    """List the addresses whose content must stay the same."""
    api = ["leaderboard", "leaderboard?pool=practice", "releases", "topics", "stats"]
    api += [f"questions?{search}" for search in SEARCHES]
    api += [f"questions/{row['id']}" for row in _one_question_of_each_kind(site) if row["status"] != "open"]
    api += [f"results/{row['id']}" for row in site.rows("mist_result")]
    api += ["results/{}/versus/{}".format(*notes["comparable_results"])]
    api += [f"batteries/{row['id']}" for row in site.rows("mist_battery") if row["size"] < 1000]
    api += [f"interviews/{row['key']}" for row in site.rows("interview_interview", by_hand=False)]
    chosen = [("stranger", f"/api/v1/{path}") for path in api]
    chosen += [(name, "/account/data/") for name in ("guest", "member", "student")]
    for room in site.rows("rooms_room"):
        if (path := f"/rooms/{room['code']}/") in notes["finished_rooms"]:
            chosen += [("member", f"{path}report/{table}.jsonl") for table in ROOM_TABLES[room["activity"]]]
    files = sorted(site.home.glob("snapshots/2*/*"))
    return chosen + [("stranger", f"/data/{path.parent.name}/{path.name}") for path in files]


def pages(site, notes, routes):
    """List the addresses that must answer with the same status. They cover every route of the site."""
    chosen = [("operator", f"/{route}") for route in routes if "<" not in route]
    chosen += [("stranger", address) for address in ("/", "/vote/", "/machines/", "/data/latest/README.md")]
    chosen += [("guest", address) for address in ("/me/", "/rooms/", notes["test_by_hand"])]
    chosen += [("member", f"/rooms/new/{activity}/") for activity in ROOM_TABLES]
    for question in _one_question_of_each_kind(site):
        chosen += [
            ("stranger", f"/questions/{question['id']}/"),
            ("operator", f"/moderate/{question['id']}/"),
        ]
    chosen += [("stranger", f"/results/{row['id']}/") for row in site.rows("mist_result")]
    for interview in site.rows("interview_interview"):
        chosen.append(("guest" if interview["by_hand"] else "member", f"/interview/{interview['slug']}/"))
    for room in (*notes["finished_rooms"], notes["live_room"]):
        chosen += [("member", room + page) for page in ("host/", "seats/", "report/", "delete/")]
        chosen.append(("student", room))
    chosen += [("member", f"{notes['finished_rooms'][0]}report/scores.{kind}") for kind in ("csv", "xlsx")]
    # The remaining routes get a made-up id. Most take only POST, so they answer 405 while they exist.
    addresses = [address for _, address in chosen + documents(site, notes)]
    for route in routes:
        pattern = re.compile("/" + re.sub(r"<[^>]+>", "[^/]+", route))
        if not any(pattern.fullmatch(address) for address in addresses):
            known = [each for each in addresses if pattern.fullmatch(f"{each}/")]
            chosen.append(("member", f"{known[0]}/" if known else "/" + re.sub(r"<[^>]+>", "1", route)))
    return chosen


def _one_question_of_each_kind(site):
    columns = ("status", "pool", "public", "source_id", "moderation", "language", "wordless")
    return list({tuple(row[name] for name in columns): row for row in site.rows("corpus_question")}.values())

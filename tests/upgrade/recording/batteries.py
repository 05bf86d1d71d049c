"""Fill a site with machines, batteries and results."""

from tests.upgrade.recording.corpus import WORDS, person_id, shown_secret, sign_up
from tests.upgrade.sites import Visitor

REPLIES = ("yes", "**No.**", True, False, None, "I cannot say")
RUN = {"model": "made-up", "settings": {"nested": [None, 1.5, "水\t\\N"]}}
# It stops early while STOP_AT is set, which leaves a saved run to resume.
BOT = 'n=0; while read -r question; do n=$((n+1)); [ "$n" = "$STOP_AT" ] && exit 1; echo yes; done\n'
BOT_COMMAND = ("mist", "--command", "sh files/bot.sh", "--size", "10", "--json")


def register_machine(owner, name):
    """Return the key of the new machine."""
    return shown_secret(owner.post("/machines/", name=name, version="1"))


def answer_battery(visitor, battery, key=None):
    """Answer from the key, or without one in every way that a reply can be read. Return the result."""
    answers = [
        {"id": item["id"], "answer": key[item["text"]] if key else REPLIES[item["id"] % len(REPLIES)]}
        for item in battery["items"]
    ]
    return visitor.api(f"batteries/{battery['id']}/answers", {"answers": answers, "run": RUN})


def answer_key(site):
    return {row["text"]: WORDS[row["answer"]] for row in site.rows("corpus_question")}


def answer_by_hand(site, visitor, page, *, count=None, skip=0):
    """Answer the test that `page` starts, or only `count` of its items. Return the last page."""
    path, key = page.url.path, answer_key(site)
    for item in visitor.api(f"batteries/{path.split('/')[2]}")["items"][:count]:
        page = visitor.post(
            path, position=item["id"], answer=key[item["text"]] if item["id"] > skip else "skip"
        )
    return page


def add_tests_by_hand(site, *, guest, member):
    """Add enough first tests for the people's mean, and repeats. Return the address of an unfinished test."""
    for skip, visitor in enumerate([guest, *(Visitor(site) for _ in range(5))]):
        result = answer_by_hand(site, visitor, visitor.post("/mist/", size=20), skip=skip).url.path
    answer_by_hand(site, visitor, visitor.post(f"{result}retrial/"))
    answer_by_hand(site, member, member.post("/mist/", size=50), skip=9)
    (reader := Visitor(site)).get(result)
    answer_by_hand(site, reader, reader.post(f"{result}same/"))
    short = answer_battery(reader, Visitor(site).api("batteries", {"size": 2}))
    answer_by_hand(site, newcomer := Visitor(site), newcomer.post(f"/results/{short['id']}/same/"))
    return answer_by_hand(site, guest, guest.post("/mist/", size=20), count=7).url.path


def add_practice_batteries(site, *, machine, member):
    """Return the ids of two results on the same items."""
    anonymous = Visitor(site)
    first = answer_battery(machine, battery := machine.api("batteries", {"size": 20}))
    answer_battery(machine, machine.api(f"batteries/{battery['id']}/retrials", {}))
    second = answer_battery(anonymous, anonymous.api("batteries", {"same_as": first["id"]}), answer_key(site))
    answer_battery(
        anonymous, anonymous.api("batteries", {"size": 6, "release": "voted-1", "seed": 2**53 - 1})
    )
    answer_battery(member, member.api("batteries", {"size": 4, "topic": "other"}))
    answer_battery(anonymous, anonymous.api("batteries", {"size": 2, "language": "ar"}))
    return first["id"], second["id"]


def answer_whole_sealed_pool(site, machine):
    """Draw every sealed question that has an answer, so that each is exposed once. Return the battery."""
    size = len([row for row in site.rows("corpus_question", pool="sealed") if row["answer"] is not None])
    battery = machine.api("batteries", {"pool": "sealed", "size": size})
    answer_battery(machine, battery, answer_key(site) | {"Is 1 below 115?": "no"})
    return battery


def add_approvals(site, *, operator, accounts):
    """Approve the accounts for the sealed pool, and leave a newcomer waiting after one trial battery."""
    if "mist_approval" not in site.table_names():
        return  # The first release had no approvals.
    sign_up(newcomer := Visitor(site), "newcomer")
    answer_battery(newcomer, newcomer.api("batteries", {"pool": "sealed"}))
    for account in (newcomer, *accounts):
        account.post("/machines/approval/", note="For a made-up study.")
    for account in accounts:
        operator.post("/moderate/accounts/", action="approve", person_id=person_id(site, account))


def add_interrupted_run(site, key):
    (site.folder / "files/bot.sh").write_text(BOT)
    assert (
        "4 of 10 answers saved" in site.run(*BOT_COMMAND, check=False, STOP_AT="5", MINDPIXEL_KEY=key).stderr
    )

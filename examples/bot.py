"""Take a MIST with the standard library: python examples/bot.py [SITE]"""

import json
import sys
from urllib.request import Request, urlopen

SITE = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:8000"


def answer(question: str) -> str:
    """Put your program here. Free text is fine: "Yes, it is." reads as yes."""
    return "no" if "than" in question else "yes"


def post(path: str, body: dict) -> dict:
    """Send JSON to the site's API and return its reply."""
    request = Request(
        f"{SITE}/api/v1/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urlopen(request) as response:
        return json.load(response)


battery = post("batteries", {"size": 50})
answers = [{"id": item["id"], "answer": answer(item["text"])} for item in battery["items"]]
result = post(f"batteries/{battery['id']}/answers", {"answers": answers, "run": {"model": "example bot"}})
low, high = result["interval"]
print(f"{result['correct']} of {result['size']} (95% interval {low:.0%} to {high:.0%}): {result['url']}")

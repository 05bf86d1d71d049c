"""Reading what the site offers as a file."""

import io
import json

from mindpixel.upkeep.personal_data import write_json


def personal_data(person):
    write_json(person, stream := io.BytesIO(), site="")
    return json.loads(stream.getvalue())

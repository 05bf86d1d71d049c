from mindpixel.settings import *  # noqa: F403

ROOT_URLCONF = "tests.support.large_responses.urls"

#!/usr/bin/env python
"""Django's own commands. The product's are under `mindpixel --help`."""

import os
import sys

from django.core.management import execute_from_command_line

from mindpixel.core.errors import Refusal

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mindpixel.settings")
    try:
        execute_from_command_line(sys.argv)
    except Refusal as refusal:
        sys.exit(refusal.detail)

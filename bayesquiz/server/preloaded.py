"""Importing this loads what every worker needs, so that the first student does not wait for it.

It must not open the database or start a thread, as workers are forked from the process.
"""

import gc

from django.conf import settings
from django.urls import reverse
from django.utils import translation

from bayesquiz.wsgi import application
from problems import bank

__all__ = ["application"]

reverse("home")  # imports every view
list(bank.scenarios().values())  # each is read when first wanted, as is each catalogue
for code, _name in settings.LANGUAGES:
    translation.activate(code)
translation.deactivate()
gc.freeze()  # a collection writes to each object that it visits, which would unshare its page

import os

from django.core.wsgi import get_wsgi_application

from bayesquiz.server.gateway import guarded

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bayesquiz.settings")
application = guarded(get_wsgi_application())

import os

from django.core.wsgi import get_wsgi_application

from bayesquiz.common.gateway import guarded

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bayesquiz.settings")
application = guarded(get_wsgi_application())

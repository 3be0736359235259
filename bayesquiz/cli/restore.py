from argparse import Namespace

from django.utils import timezone

from bayesquiz.cli import CommandError
from bayesquiz.cli.site import site


def run(arguments: Namespace) -> int:
    with site("backups") as backups, backups.opened(arguments.file) as backup:
        backups.claim_site()
        if backups.has_data():
            if not arguments.overwrite:
                raise CommandError(
                    "this site already has data, which is left as it is. To replace it, stop the "
                    "site and add --overwrite. Or restore into an empty BAYESQUIZ_DATA_DIR."
                )
            print(f"What was here is kept in {backups.keep_a_backup('restore', timezone.now())}.")
        has_lms = backups.replace_site_with(backup, timezone.now())
    with site("starting") as starting:
        starting.prepare(timezone.now())
    print(f"Restored from {arguments.file}.")
    if has_lms:
        print("No scores go to an LMS until this site's owner resumes sending, at /lti/platforms/.")
    return 0

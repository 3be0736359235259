"""A response that the browser saves as a file."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def attachment(content: bytes | str, name: str, media_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, media_type, headers={"Content-Disposition": str(disposition)})

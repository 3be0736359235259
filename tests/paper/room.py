"""A set that has been printed, and a teacher who uses its pages as a browser would."""

import io

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from pypdf import PdfReader
from xlsxwriter import Workbook

from bayesquiz.assignments.descriptions import Description, describe
from bayesquiz.attempts.models import Attempt
from bayesquiz.paper.models import Version
from tests.school import words
from tests.tasks import awaited


def pages_of(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def fields_of(response):
    inputs = BeautifulSoup(response.text, "html.parser").select("main input[name]")
    return {field["name"]: field.get("value", "") for field in inputs}


def workbook(rows):
    """A cell is a value, or a value and its number format."""
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                value, shape = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(y, x, value, book.add_format({"num_format": shape}))
    return data.getvalue()


class Room:
    def __init__(self, school, *arguments, **settings):
        self.school, self.teacher = school, school.teacher
        self.set = school.assign(*arguments, **settings)
        self.url = f"/sets/{self.set.pk}/paper/"
        self.print()

    def print(self, who="all", spares=1):
        form = fields_of(self.teacher.get(self.url)) | {"who": who, "spares": spares}
        return self.teacher.post(self.url, form)

    def version(self, person=None):
        versions = Version.objects.filter(printing__assignment=self.set)
        return versions.filter(member=person and person.member).earliest("pk")

    def question(self, person, number=1):
        return self.version(person).draws.get(number=number).question

    def keys(self, person):
        return [draw.question.key for draw in self.version(person).draws.order_by("number")]

    def pdf(self, document="worksheets", **options):
        address = f"{self.url}{self.set.printings.earliest('pk').pk}/pdf/"
        asked = self.teacher.get(address, {"document": document} | options)
        return awaited(self.teacher.client, asked).content

    def grid(self):
        return fields_of(self.teacher.get(f"{self.url}answers/"))

    def type(self, person, *answers, code=None, form=None, confirm=True):
        """None leaves a cell alone."""
        cells = enumerate((code, *answers))
        typed = {f"cell-{person.member.pk}-{n}": text for n, text in cells if text is not None}
        response = self.save((form or self.grid()) | typed)
        button = BeautifulSoup(response.text, "html.parser").select_one("[name=confirmed]")
        if button and confirm:
            return self.save(fields_of(response) | {"confirmed": button["value"]})
        return response

    def save(self, form):
        return self.teacher.post(f"{self.url}answers/", form, follow=True)

    def log(self):
        return [
            (describe(Description.of(change), change.course), change.scores_changed)
            for change in self.set.changes.order_by("pk")
        ]

    def preview(self, data):
        content = data.encode() if isinstance(data, str) else data
        return self.teacher.post(f"{self.url}upload/", {"file": SimpleUploadedFile("a", content)})

    def confirm(self, preview):
        return words(self.teacher.post(f"{self.url}upload/", fields_of(preview), follow=True))

    def upload(self, data):
        preview = self.preview(data)
        self.confirm(preview)
        return words(preview)

    def attempts(self, person):
        entered = Attempt.objects.filter(
            item_attempt__participation__member=person.member, by_staff=True
        )
        return list(entered.order_by("item_attempt__item__position"))

    def entered(self, person):
        form = self.grid()
        return [text for name, text in form.items() if name.startswith(f"cell-{person.member.pk}-")]

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.browser.people import visit_as
from tests.paper.room import Room, pages_of
from tests.school import School
from tests.tasks import run_tasks

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def room(browser):
    return Room(School(clock=None), due_at=timezone.now())


def as_teacher(visit, room, path, **options):
    return visit_as(visit, room.teacher, room.url + path, **options)


def test_printing_typing_and_uploading(visit, room, device, accessible):
    ana, ben, page = room.school.ana, room.school.ben, as_teacher(visit, room, "", **device)
    accessible(page)
    page.get_by_role("button", name="Worksheets", exact=True).click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    accessible(page)
    with page.expect_download() as download:
        run_tasks()
    page.get_by_role("link", name="Go back").click()
    assert "Ana Alder" in pages_of(download.value.path().read_bytes())[0]

    page.get_by_role("link", name="Type them in").click()
    page.get_by_role("group", name="Ana Alder").get_by_label("Q1").focus()
    page.keyboard.type("\n".join([*room.keys(ana), "27.3", ""]))
    page.reload()
    expect(page.get_by_text("has been put back")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    mistyped = page.get_by_role("group", name="Ben Birch").get_by_label("Q1")
    expect(mistyped).to_be_focused()
    expect(mistyped).to_have_value("27.3")
    expect(page.get_by_role("group", name="Ana Alder")).to_contain_text("2 of 2")
    accessible(page)

    page.goto(f"{room.url}upload/")
    data = f"Name,Q1,Q2\nBen Birch,{room.keys(ben)[0]},11-Mar\nZed,0.5".encode()
    page.get_by_label("Choose a file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": data}
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("is read as 3/11")).to_be_visible()
    accessible(page)
    page.get_by_role("button", name="Save for 1 student").click()
    expect(page.get_by_role("group", name="Ben Birch")).to_contain_text("1 of 2")
    expect(mistyped).to_have_value(room.keys(ben)[0])


def test_the_grid_works_without_javascript(visit, room):
    page = as_teacher(visit, room, "answers/", java_script_enabled=False)
    row = page.get_by_role("group", name="Ana Alder")
    row.get_by_label("Q1").fill(room.keys(room.school.ana)[0])
    page.keyboard.press("Enter")
    expect(row).to_contain_text("1 of 2")


def test_a_correction_can_be_declined_and_then_confirmed(visit, room, device, accessible):
    ana = room.school.ana
    room.type(ana, *room.keys(ana))
    page = as_teacher(visit, room, "answers/", **device)
    row = page.get_by_role("group", name="Ana Alder")
    for choice, text, score in (
        ("Keep the old ones", room.keys(ana)[0], "2 of 2"),
        ("Replace them", "-", "1 of 2"),
    ):
        row.get_by_label("Q1").fill("-")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Replace what was entered?")).to_be_visible()
        accessible(page)
        page.get_by_role("button", name=choice).click()
        expect(page.get_by_text("Replace what was entered?")).to_have_count(0)
        expect(row.get_by_label("Q1")).to_have_value(text)
        expect(row).to_contain_text(score)

import pytest

from tests.browser.people import visit_as


@pytest.mark.parametrize("width", [360, 1280])
def test_a_teacher_picks_the_encoding_that_spells_the_names(visit, school, accessible, width):
    page = visit_as(
        visit, school.teacher, f"{school.url}roster/", viewport={"width": width, "height": 800}
    )
    data = "Фамилия;Имя;Почта\r\nПетров;Иван;ip@example.org\r\n".encode("windows-1251")
    page.set_input_files("#file", {"name": "list.csv", "mimeType": "text/csv", "buffer": data})
    page.get_by_role("button", name="Preview").click()
    page.get_by_text("read as Western European (Windows-1252)").wait_for()
    accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    # Import, pressed straight after choosing, must first show the names as they are now read.
    page.get_by_label("Encoding").select_option(label="Фамилия Имя Почта – Cyrillic (Windows-1251)")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("rowheader", name="Иван Петров").wait_for()
    imported = school.course.members.filter(email="ip@example.org")
    assert not imported.exists()

    with page.expect_navigation():
        page.get_by_role("button", name="Import").click()
    assert imported.get().name == "Иван Петров"

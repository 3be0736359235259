"""The student's journey in WebKit, which every browser on an iPhone uses."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from bayesquiz.attempts.models import Attempt
from problems.hints.steps import choice_named
from tests.browser.people import PASSWORD
from tests.support import SCREENING_STEPS

pytestmark = [
    pytest.mark.usefixtures("always_screening"),
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),  # Selenium warns of itself
]


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("WebKitWebDriver")):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("this test needs WebKit (on Debian: apt-get install webkit2gtk-driver xvfb)")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        yield f":{xvfb.stdout.readline().strip()}"
        xvfb.terminate()


@pytest.fixture
def webkit(display, live_server, tmp_path):
    options = WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    environment = os.environ | {"DISPLAY": display, "HOME": str(tmp_path)}
    service = WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    with WebKitGTK(options, service) as driver:
        driver.set_window_size(420, 900)
        driver.get(live_server.url)
        yield Student(driver)


class Student:
    def __init__(self, driver):
        self.driver = driver
        changing = (NoSuchElementException, StaleElementReferenceException)
        self.until = WebDriverWait(driver, 20, 0.1, changing).until

    def find(self, path):
        self.until(lambda _: self.driver.execute_script("return document.readyState") == "complete")
        return self.until(lambda _: self.driver.find_element(By.XPATH, path))

    def press(self, path, times=1):
        control = self.find(path)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", control)
        hand = ActionChains(self.driver, duration=0).move_to_element(control).click()
        for _ in range(times - 1):
            hand.click()  # at once, or on a busy machine it would be a press of its own
        hand.perform()

    def type(self, path, text):
        self.find(path).send_keys(text)

    def sees(self, path, words):
        self.until(lambda _: words in self.find(path).get_property("textContent"), words)


def test_a_guest_goes_from_a_mistake_to_an_account(webkit):
    webkit.press("//a[.='Start practising']")
    webkit.type("//*[@id='answer']", "79%")
    webkit.driver.refresh()
    webkit.press("//button[.='Check']", times=2)
    webkit.sees("//*[@id='results']", "Were you answering that?")
    webkit.press("//button[.='Hint']", times=2)
    for step_id, text in SCREENING_STEPS.items():
        step = f"//*[@id='step-{step_id}']"
        if step_id == "asked":
            choices = Attempt.objects.get().question.hint_steps().steps[step_id].choices
            webkit.press(f'{step}//label[input/@value="{choice_named(choices, text).id}"]/span')
        else:
            webkit.find(f"{step}//input[@type='text']").clear()
            webkit.type(f"{step}//input[@type='text']", text)
        webkit.press(f"{step}//button[.='Check']")
        webkit.sees(step, "Correct")
    webkit.press("//button[.='Show solution']")
    webkit.sees("//*[@id='solution']", "39.7%")

    webkit.press("//nav/a[.='Progress']")
    webkit.press("//a[.='Sign up']")
    for name, text in [("username", "robin"), ("password1", PASSWORD), ("password2", PASSWORD)]:
        webkit.type(f"//*[@name='{name}']", text)
    webkit.press("//button[.='Sign up']", times=2)
    webkit.sees("//header", "robin")
    attempt = Attempt.objects.get()
    assert (attempt.student.username, attempt.outcome) == ("robin", "hinted")
    answers = attempt.submissions.filter(action="answer", step="answer")
    assert [answer.text for answer in answers] == ["79%", SCREENING_STEPS["answer"]]

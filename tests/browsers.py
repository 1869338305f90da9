"""Real browsers through WebDriver. A test that takes `browser` runs in Chromium and in Firefox."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

PHONE, DESKTOP = (360, 640), (1200, 900)


def program(variable, *names):
    path = os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"needs {names[0]} on the PATH, or its path in {variable}")


def launch(name, downloads=None, dark_and_still=False, resizable=True):
    """Selenium is given both programs, so that it downloads neither."""
    if name == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = program("CHROMIUM", "chromium", "google-chrome")
        service = webdriver.ChromeService(program("CHROMEDRIVER", "chromedriver"))
        # Chromium's own sandbox does not start as root, which is how containers run tests.
        flags = ["--headless", "--no-sandbox", "--disable-dev-shm-usage"]
        flags += ["--force-dark-mode", "--force-prefers-reduced-motion"] if dark_and_still else []
        # Without the second, a download of a .py file waits for somebody to confirm it.
        saving = {"download.default_directory": str(downloads), "safebrowsing.enabled": True}
        options.add_experimental_option("prefs", saving if downloads else {})
        start = webdriver.Chrome
    else:
        options = webdriver.FirefoxOptions()
        options.binary_location = program("FIREFOX", "firefox-esr", "firefox")
        service = webdriver.FirefoxService(program("GECKODRIVER", "geckodriver"))
        flags = ["--headless"]
        options.set_preference("layout.css.prefers-color-scheme.content-override", 0 if dark_and_still else 1)
        options.set_preference("ui.prefersReducedMotion", int(dark_and_still))
        if downloads:
            options.set_preference("browser.download.folderList", 2)
            options.set_preference("browser.download.dir", str(downloads))
        start = webdriver.Firefox
    for flag in flags:
        options.add_argument(flag)
    options.enable_bidi = resizable  # With this, Firefox runs WebAssembly ten times as slowly.
    return start(options=options, service=service)


def resize(driver, size):
    """Sets the viewport, since neither browser makes a window as narrow as a phone."""
    driver.browsing_context.set_viewport(
        context=driver.current_window_handle, viewport={"width": size[0], "height": size[1]}
    )


def until(driver, condition, seconds=10):
    return WebDriverWait(driver, seconds, poll_frequency=0.05).until(lambda _: condition())


def press(driver, *keys):
    """Types at whatever has the focus."""
    webdriver.ActionChains(driver, duration=0).send_keys(*keys).perform()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    """What it downloads goes to `browser.downloads`."""
    downloads = tmp_path_factory.mktemp("downloads")
    with launch(request.param, downloads) as driver:
        driver.downloads = downloads
        yield driver

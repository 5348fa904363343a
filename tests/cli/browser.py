"""Drives a report in Chromium, by what a reader sees and touches."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

# Where cells are on the screen while the whole map shows.
POINT = """
const [cells, rows, columns] = arguments;
const map = document.getElementById("map"), box = map.getBoundingClientRect();
const scale = Math.min((map.clientWidth - 24) / columns, (map.clientHeight - 24) / rows);
const image = map.getContext("2d").getImageData(0, 0, map.width, map.height);
const readout = document.getElementById("readout");
readout.style.contentVisibility = "hidden"; // or each of its texts would be laid out
const found = cells.map(([row, column]) => {
  const x = box.width / 2 + (column + 0.5 - columns / 2) * scale;
  const y = box.height / 2 + (row + 0.5 - rows / 2) * scale;
  map.dispatchEvent(new PointerEvent("pointermove", {clientX: box.left + x, clientY: box.top + y}));
  const at = 4 * (Math.floor(y) * map.width + Math.floor(x));
  return [readout.textContent, [...image.data.slice(at, at + 3)]];
});
readout.style.contentVisibility = "";
return found;
"""

# Leaves the slider a stop short of the one that shows a text, and returns the stop that does.
APPROACH = r"""
const slider = document.getElementById("slider"), shown = document.getElementById("slider-value");
const move = (stop) => Object.assign(slider, {value: stop}).dispatchEvent(new Event("input"));
const units = {h: 3600, min: 60, ha: 1e4, "km²": 1e6};
const size = (text) => [...text.replaceAll(",", "").matchAll(/([\d.]+) (\S+)/g)]
  .reduce((sum, [, count, unit]) => sum + count * (units[unit] ?? 1), 0);
let stop = 0;
for (let last = Number(slider.max); stop < last; ) {
  const middle = (stop + last) >> 1;
  move(middle);
  if (size(shown.textContent) < size(arguments[0])) stop = middle + 1;
  else last = middle;
}
move(stop === 0 ? 1 : stop - 1);
return stop;
"""


def start_chromium():
    options = webdriver.ChromeOptions()
    options.add_argument("--headless=new")
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--disable-background-networking")
    # Emulating a graphics card, and starting a process for each page, would double the time.
    options.add_argument("--disable-gpu")
    options.add_argument("--disable-software-rasterizer")
    options.add_argument("--disable-site-isolation-trials")
    options.add_argument("--disable-extensions")
    options.add_argument("--disable-component-update")
    options.add_argument(
        "--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,"
        "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
    )
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def number(text):
    return float(re.search(r"-?[\d,]*\.?\d+", text)[0].replace(",", ""))


def seconds(text):
    """Of the duration that the text starts with."""
    sizes = {"h": 3600, "min": 60, "s": 1}
    start = re.match(r"(?:[\d.]+ (?:h|min|s)\b ?)+", text)[0]
    return sum(float(count) * sizes[unit] for count, unit in re.findall(r"([\d.]+) (\w+)", start))


class Report:
    def __init__(self, driver, folder, width=1300, height=900):
        self.driver = driver
        self.resize(width, height)
        driver.get((Path(folder) / "report.html").resolve().as_uri())
        WebDriverWait(driver, 60, 0.02).until(
            lambda _: not self.text("#lead").startswith("Opening")
        )
        assert self.text("#slider-value"), self.text("#lead")

    def resize(self, width, height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def slide_to(self, shown):
        """The last step is by the keyboard."""
        stop = self.driver.execute_script(APPROACH, shown)
        self.find("#slider").send_keys(Keys.RIGHT if stop > 0 else Keys.HOME)
        assert self.text("#slider-value") == shown

    def figures(self):
        """With areas in square metres."""
        sizes = {"ha": 1e4, "km²": 1e6}
        values = [
            number(text) * sizes.get(text.split()[-1], 1) for text in self.texts("#figures dd")
        ]
        return dict(zip(self.texts("#figures dt"), values, strict=True))

    def legend(self):
        """Each name's colour."""
        keys = self.driver.execute_script(
            "return [...document.querySelectorAll('#legend i')].map(e => e.style.background)"
        )
        colours = [[int(part) for part in re.findall(r"\d+", key)] for key in keys]
        return dict(zip(self.texts("#legend li"), colours, strict=True))

    def point_at(self, cells, shape):
        """For each cell, the values shown under the pointer and the colour there."""
        return self.driver.execute_script(POINT, np.asarray(cells).tolist(), *shape)

    def colour_at(self, row, column, shape):
        return self.point_at([(row, column)], shape)[0][1]

    def column(self, table, name):
        place = self.texts(f"#{table} th").index(name) + 1
        return self.texts(f"#{table} td:nth-child({place})")

    def sort(self, table, name):
        place = self.texts(f"#{table} th").index(name) + 1
        self.find(f"#{table} th:nth-child({place}) button").send_keys(Keys.ENTER)

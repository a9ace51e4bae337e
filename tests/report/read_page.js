// Opens a report in Chromium, and prints as JSON what a reader would see on it.
import { pathToFileURL } from "node:url";
import { launch } from "../viewer/harness.js";

function readPage() {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const byTitle = (elements, title, read) => Object.fromEntries(
    elements.map((each) => [each.querySelector(title).innerText, read(each)]));
  const rows = (root) => all(root, "tr")
    .map((row) => all(row, "td").map((cell) => cell.innerText).filter(Boolean))
    .filter((cells) => cells.length);

  // The box around some shapes, in fractions of the level's.
  function extent(figure, selector) {
    const level = figure.querySelector(".ground").getBBox();
    const boxes = all(figure, selector).map((shape) => shape.getBBox());
    const xs = boxes.flatMap((box) => [box.x, box.x + box.width]).map((x) => (x - level.x) / level.width);
    const ys = boxes.flatMap((box) => [box.y, box.y + box.height]).map((y) => (y - level.y) / level.height);
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }

  const readMap = (figure) => ({ solids: extent(figure, ".solids"), heat: extent(figure, ".cells, .dots") });
  const readSection = (section) => ({
    rows: rows(section),
    maps: byTitle(all(section, ".maps figure"), "figcaption", readMap),
  });
  const links = all(document, "a");
  return {
    games: byTitle(all(document, "article"), "h2", (game) => byTitle(all(game, "section"), "h3", readSection)),
    problems: all(document, "#problems").flatMap(rows),
    tags: [...new Set(all(document, "*").map((element) => element.localName))],
    links: {
      count: links.length,
      broken: links.filter((link) => !document.querySelector(link.hash)?.innerText.startsWith(link.innerText)).length,
    },
  };
}

const browser = await launch();
try {
  const page = await browser.newPage();
  const complaints = [];
  let requests = 0;
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", () => requests++);
  await page.goto(pathToFileURL(process.argv[2]).href);
  for (const summary of await page.locator("summary").all()) await summary.click();
  const seen = await page.evaluate(readPage);
  await page.setViewportSize({ width: 390, height: 800 });
  const phoneWidth = await page.evaluate(() => document.documentElement.scrollWidth);
  console.log(JSON.stringify({ ...seen, complaints, requests, phoneWidth }));
} finally {
  await browser.close();
}

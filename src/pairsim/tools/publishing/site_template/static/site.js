// Phones hide scroll bars, so site.css says in words that a table is wider than its place.
function markScrolling(table) {
  const place = table.parentElement;
  place.classList.add("table-place");
  const observer = new ResizeObserver(() => {
    const scrolls = table.offsetWidth > place.clientWidth + 1;
    place.classList.toggle("scrolls", scrolls);
    place.tabIndex = scrolls ? 0 : -1;
  });
  observer.observe(place);
  observer.observe(table);
}

// A row under a name that spans several rows starts in the second column, and has no name to mark.
function markRowNames(table) {
  let covered = 0;
  for (const row of table.rows) {
    if (covered === 0) {
      row.cells[0].classList.add("row-name");
      covered = row.cells[0].rowSpan;
    }
    covered -= 1;
  }
}

// A caption is as wide as its table, so its text gets a box that fits the screen.
function wrapCaption(table) {
  if (!table.caption) return;
  const text = document.createElement("span");
  text.append(...table.caption.childNodes);
  table.caption.append(text);
}

// A browser that follows the link shrinks the picture to the screen again, so we show it ourselves.
function enlarge(event) {
  event.preventDefault();
  const small = event.currentTarget.querySelector("img");
  const large = new Image(Math.max(small.naturalWidth, 1.4 * small.width));
  large.src = small.src;
  large.alt = small.alt;
  const close = document.createElement("button");
  close.textContent = "Close";
  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.append(close, large);
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

addEventListener("DOMContentLoaded", () => {
  for (const table of document.querySelectorAll("article :is(table.dataframe, table.docutils)")) {
    markScrolling(table);
    markRowNames(table);
    wrapCaption(table);
  }
  for (const link of document.querySelectorAll("article a.image-reference")) {
    link.addEventListener("click", enlarge);
  }
});

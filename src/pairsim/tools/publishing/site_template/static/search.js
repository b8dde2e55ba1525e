// Lists the sections that have the query as a phrase or, if none has, those with all its words.
// PAGES is the copy of every page that conf.py makes. Stemmer is Sphinx's, for English.
const NOT_PROSE = "details.above-input, .cell_input, pre, .math, table.dataframe, .headerlink";
const BLOCKS = "h1, h2, h3, h4, p, li:not(:has(p)), dt";
const WORDS_BEFORE = 12; // of an excerpt, around what was found
const WORDS_AFTER = 25;
const stemmer = new Stemmer();
const stems = new Map();

// Each word's stem, with its place in the text.
function wordsOf(text) {
  return [...text.matchAll(/[\p{L}\p{N}]+/gu)].map(({ 0: word, index }) => {
    if (!stems.has(word)) stems.set(word, stemmer.stemWord(word.toLowerCase()));
    return { stem: stems.get(word), start: index, end: index + word.length };
  });
}

// Each section's address, its title, and its own paragraphs, of which the heading is the first.
function* sections() {
  for (const [address, html] of Object.entries(PAGES)) {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(NOT_PROSE).forEach((element) => element.remove());
    const pageTitle = page.querySelector("h1")?.textContent;
    for (const section of page.querySelectorAll("section")) {
      const paragraphs = [...section.querySelectorAll(BLOCKS)]
        .filter((block) => block.closest("section") === section)
        .map(({ textContent }) => ({ text: textContent, words: wordsOf(textContent) }));
      const heading = paragraphs[0].text;
      const title = heading === pageTitle ? heading : `${pageTitle} › ${heading}`;
      yield { address: `${address}#${section.id}`, title, paragraphs };
    }
  }
}

// Every place in a section where the words of `phrase` follow each other.
function matches(section, phrase) {
  return section.paragraphs.flatMap((paragraph) =>
    paragraph.words
      .map((_, first) => ({ paragraph, first, last: first + phrase.length - 1 }))
      .filter(({ first }) => phrase.every(({ stem }, i) => paragraph.words[first + i]?.stem === stem)),
  );
}

// The sections that have all these phrases. A match in the heading comes first, then many matches.
function find(allSections, phrases) {
  const results = [];
  for (const section of allSections) {
    const found = phrases.map((phrase) => matches(section, phrase));
    if (found.some((places) => places.length === 0)) continue;
    const inProse = found.flat().filter(({ paragraph }) => paragraph !== section.paragraphs[0]);
    const inHeading = found.flat().length - inProse.length;
    results.push({ section, inHeading, count: inProse.length, match: inProse[0] ?? found[0][0] });
  }
  return results.sort((a, b) => b.inHeading - a.inHeading || b.count - a.count);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The words around a match. A heading is too short alone, so the next paragraph follows it.
function excerpt({ paragraph, first, last }, section) {
  let { text, words } = paragraph;
  if (paragraph === section.paragraphs[0] && section.paragraphs[1]) {
    text += `: ${section.paragraphs[1].text}`;
    words = wordsOf(text);
  }
  const from = words[first - WORDS_BEFORE]?.start;
  const to = words[last + WORDS_AFTER]?.end;
  return element(
    "p",
    { className: "context" },
    (from ? "… " : "") + text.slice(from, words[first].start),
    element("span", { className: "highlighted" }, text.slice(words[first].start, words[last].end)),
    text.slice(words[last].end, to) + (to ? " …" : ""),
  );
}

function search(query) {
  const words = wordsOf(query);
  if (words.length === 0) return "Type a word or a phrase in the search box.";
  const allSections = [...sections()];
  let results = find(allSections, [words]);
  let what = `“${query}”`;
  if (results.length === 0 && words.length > 1) {
    results = find(allSections, words.map((word) => [word]));
    what = `all the words of ${what}`;
  }
  for (const { section, match } of results) {
    const link = element("a", { href: section.address }, section.title);
    document.getElementById("search-results").append(element("li", {}, link, excerpt(match, section)));
  }
  return `Sections with ${what}: ${results.length}.`;
}

const query = new URLSearchParams(location.search).get("q") ?? "";
document.querySelector("input[name=q]").value = query;
document.getElementById("search-summary").textContent = search(query);

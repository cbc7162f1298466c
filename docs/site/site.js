// The site's behaviour: the menu, the outline of a page, the frames of races and games, and search.
// Every page can be read without it.
"use strict";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function setUpSidebar() {
  const button = document.querySelector(".menu");
  button.addEventListener("click", () => {
    button.setAttribute("aria-expanded", document.body.classList.toggle("menu-open"));
  });
  const sidebar = document.getElementById("sidebar");
  const here = [...sidebar.querySelectorAll("a")].find((a) => a.pathname === location.pathname);
  if (!here) return;
  here.setAttribute("aria-current", "page");
  here.parentElement.open = true;
  sidebar.scrollTop = here.offsetTop - sidebar.clientHeight * 0.7;
}

function setUpOutline() {
  const headings = [...document.querySelectorAll("h2[id]")].filter((h) => !h.closest("details"));
  if (headings.length < 3 || document.querySelector(".landing")) return;
  const links = headings.map((h) => make("a", { href: "#" + h.id }, h.textContent));
  document.body.append(make("nav", { id: "outline" }, make("b", {}, "On this page"), ...links));
}

function setUpFrames() {
  addEventListener("message", (event) => {
    for (const frame of document.querySelectorAll(".race iframe")) {
      if (frame.contentWindow === event.source && event.data.labPageHeight > 0)
        frame.style.height = event.data.labPageHeight + "px";
    }
  });
}

// Every term must occur. One in a heading counts for more than many in the text, but the notes
// come before the API.
function score(section, terms) {
  let total = 0;
  for (const term of terms) {
    const count = (text) => text.toLowerCase().split(term).length - 1;
    const points = (section.page === "Checker API" ? 2 : 10) * count(section.heading || section.page) + count(section.page) +
      Math.min(count(section.words), 4);
    if (points === 0) return 0;
    total += points;
  }
  return total;
}

function excerpt(words, term) {
  const at = words.toLowerCase().indexOf(term);
  if (at < 0) return [words.slice(0, 130)];
  const start = at < 50 ? 0 : words.indexOf(" ", at - 50) + 1;
  const end = at + term.length;
  return [(start > 0 ? "… " : "") + words.slice(Math.min(start, at), at),
          make("mark", {}, words.slice(at, end)), words.slice(end, end + 90)];
}

function showResults(query, results) {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  results.hidden = terms.length === 0;
  if (results.hidden || !window.searchIndex) return;
  const links = window.searchIndex
    .map((section) => ({ section, points: score(section, terms) }))
    .filter((hit) => hit.points > 0)
    .sort((a, b) => b.points - a.points)
    .slice(0, 20)
    .map(({ section }) => make("a", { href: section.address },
      make("b", {}, section.heading || section.page),
      make("small", {}, section.heading ? section.page : ""),
      make("span", {}, ...excerpt(section.words, terms[0]))));
  results.replaceChildren(...(links.length ? links : [make("p", {}, "No page has all of those words.")]));
}

function setUpSearch() {
  const input = document.getElementById("query");
  const results = document.getElementById("results");
  let script = null;
  const search = () => {
    // A script, unlike a fetch, also loads from a folder on disk.
    if (!script) document.head.append((script = make("script", { src: "search-index.js", onload: search })));
    showResults(input.value, results);
  };
  input.addEventListener("input", search);
  input.addEventListener("focus", search);
  addEventListener("click", (event) => { if (event.target !== input) results.hidden = true; });
  addEventListener("keydown", (event) => {
    const stops = results.hidden ? [input] : [input, ...results.querySelectorAll("a")];
    const at = stops.indexOf(document.activeElement);
    if (event.key === "Escape") results.hidden = true;
    else if (event.key === "/" && at !== 0) input.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "ArrowDown" && at >= 0) stops[at + 1]?.focus();
    else if (event.key === "ArrowUp" && at >= 0) stops[at - 1]?.focus();
    else return;
    event.preventDefault();
  });
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (input.value) search();
}

setUpSidebar();
setUpOutline();
setUpFrames();
setUpSearch();
